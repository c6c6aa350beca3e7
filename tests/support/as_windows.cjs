// For `node --require`: makes Node's files behave as those of Windows do, in the directory that WINDOWS_ROOT names. Its
// directory c is the drive C:, and its directory server/share is \\server\share. Case is ignored, but kept.
const fs = require("fs");
const path = require("path");

const root = process.env.WINDOWS_ROOT;
const { readdirSync, existsSync } = fs;

function throwError(code) {
  throw Object.assign(new Error(code), { code });
}

function locate(name) {
  const slashed = name.replaceAll("\\", "/");
  const full = path.resolve(slashed.replace(/^([a-z]):/i, `${root}/$1/`).replace(/^\/\//, `${root}/`));
  if (!full.startsWith(`${root}/`)) return full;
  if (/[:*?"<>|]/.test(full)) throwError("EINVAL");
  return path.relative(root, full).split("/").reduce((directory, step) => {
    const names = existsSync(`${directory}/.`) ? readdirSync(directory) : [];
    return `${directory}/${names.find((each) => each.toLowerCase() === step.toLowerCase()) ?? step}`;
  }, root);
}

function wrap(owner, name) {
  const real = owner[name];
  owner[name] = Object.assign((file, ...rest) => real(typeof file === "string" ? locate(file) : file, ...rest), real);
}

const { mkdirSync, renameSync } = fs;
for (const name of ["open", "stat", "lstat", "readdir", "unlink", "rmdir", "readFile"]) wrap(fs, `${name}Sync`);
wrap(fs.realpathSync, "native");
fs.renameSync = (from, to) => renameSync(locate(from), locate(to));
fs.linkSync = fs.symlinkSync = fs.fsyncSync = () => throwError("EPERM");
fs.mkdirSync = (name, mode) =>
  /^(.:|[\\/]{2}[^\\/]+([\\/][^\\/]+)?)[\\/]?$/.test(name) ? throwError("EPERM") : mkdirSync(locate(name), mode);

// NTFS numbers files so highly that neighbours are equal as doubles.
const { statSync } = fs;
fs.statSync = (name, options) => {
  const status = statSync(name, options);
  if (status) status.ino = options?.bigint ? status.ino + 2n ** 63n : 2 ** 63;
  return status;
};

Object.defineProperty(process, "platform", { value: "win32" });
