// The JavaScript half of node.c: a library for Emscripten's linker, which copies each function's text into the program.
// A function runs on the thread that calls it, unless it is marked as a proxy.
/* global mergeInto, LibraryManager, require, process, wasmMemory, scriptDirectory */
/* global UTF8ToString, stringToUTF8, ERRNO_CODES, ENV, FS, NODEFS, SYSCALLS, heldSignals */

mergeInto(LibraryManager.library, {
  fb_platform_get_core_count: function () {
    const os = require('os');
    return (os.availableParallelism ? os.availableParallelism() : os.cpus().length) || 1;
  },

  fb_platform_get_cpu_ms: function () {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },

  // Node's OpenSSL has the processor's SHA instructions, which WebAssembly lacks. It reads the memory in place.
  fb_platform_sha256: function (parts, count, digest) {
    const hash = require('crypto').createHash('sha256');
    const memory = wasmMemory.buffer;
    const words = new Uint32Array(memory, parts >>> 0, 2 * count);
    for (let i = 0; i < count; i++) hash.update(new Uint8Array(memory, words[2 * i], words[2 * i + 1]));
    new Uint8Array(memory).set(hash.digest(), digest >>> 0);
  },

  // NTFS numbers its files with all 64 bits, so two would look alike as doubles. Some network drives number none.
  fb_node_identify__deps: ['$ERRNO_CODES', '$adaptRuntime'],
  fb_node_identify: function (path, identity) {
    const fs = require('fs');
    try {
      const name = path ? UTF8ToString(path) : '';
      const { dev, ino } = path ? fs.statSync(name, { bigint: true }) : fs.fstatSync(0, { bigint: true });
      const hashPath = () => require('crypto').createHash('sha256').update(name && fs.realpathSync.native(name));
      const number = ino || hashPath().digest().readBigUInt64LE();
      new BigUint64Array(wasmMemory.buffer, identity >>> 0, 2).set([dev, number]);
      return 0;
    } catch (error) {
      return ERRNO_CODES[error.code] || ERRNO_CODES.EIO;
    }
  },

  fb_node_real_path__deps: ['$ERRNO_CODES'],
  fb_node_real_path: function (path, real, size) {
    try {
      stringToUTF8(require('fs').realpathSync.native(UTF8ToString(path)), real, size);
      return 0;
    } catch (error) {
      return ERRNO_CODES[error.code] || ERRNO_CODES.EIO;
    }
  },

  fb_platform_has_windows_paths: function () {
    return process.platform === 'win32';
  },

  fb_node_read_icu_data__proxy: 'sync',
  fb_node_read_icu_data__sig: 'ii',
  fb_node_read_icu_data: function (data) {
    const fs = require('fs');
    const path = scriptDirectory + 'icu.dat';
    if (!data) return fs.statSync(path).size;
    const bytes = fs.readFileSync(path);
    new Uint8Array(wasmMemory.buffer).set(bytes, data >>> 0);
    return bytes.length;
  },

  fb_platform_get_process_id: function () {
    return process.pid;
  },

  fb_platform_get_terminal_columns__proxy: 'sync',
  fb_platform_get_terminal_columns__sig: 'i',
  fb_platform_get_terminal_columns: function () {
    return require('tty').isatty(2) ? process.stderr.columns || 80 : 0;
  },

  // Signals reach only Node's own thread, which is free while the C runs in workers.
  $heldSignals: {
    names: ['SIGHUP', 'SIGINT', 'SIGTERM', 'SIGPIPE'],
    holdCount: 0,
    pendingSignal: '',
    listening: false,
    handleSignal: function (name) {
      heldSignals.pendingSignal = name;
      if (heldSignals.holdCount > 0) return;
      for (const each of heldSignals.names) process.removeListener(each, heldSignals.handleSignal);
      process.kill(process.pid, name === 'SIGHUP' && process.platform === 'win32' ? 'SIGTERM' : name);
    },
  },

  // The listeners stay after the last release, since a signal may be caught and not yet handled.
  fb_platform_hold_signals__deps: ['$heldSignals'],
  fb_platform_hold_signals__proxy: 'sync',
  fb_platform_hold_signals__sig: 'v',
  fb_platform_hold_signals: function () {
    if (!heldSignals.listening) for (const name of heldSignals.names) process.on(name, heldSignals.handleSignal);
    heldSignals.listening = true;
    heldSignals.holdCount++;
  },

  fb_platform_release_signals__deps: ['$heldSignals'],
  fb_platform_release_signals__proxy: 'sync',
  fb_platform_release_signals__sig: 'v',
  fb_platform_release_signals: function () {
    heldSignals.holdCount--;
    if (heldSignals.pendingSignal) heldSignals.handleSignal(heldSignals.pendingSignal);
  },

  // Emscripten's NODERAWFS hands file calls to Node, but takes every path for one of POSIX and every file for one that
  // can seek and never has to wait. This corrects both, and copies the environment.
  $adaptRuntime__deps: ['$ENV', '$FS', '$NODEFS', '$NODERAWFS', '$SYSCALLS', '$ERRNO_CODES'],
  $adaptRuntime__postset: 'adaptRuntime();',
  $adaptRuntime: function () {
    const fs = require('fs');
    const [AT_FDCWD, O_NONBLOCK, O_DIRECTORY] = [-100, 0o4000, 0o200000];
    const pause = new Int32Array(new SharedArrayBuffer(4));
    Object.assign(ENV, process.env);

    // An error that POSIX has no name for would otherwise be taken for a success.
    function callNode(action) {
      for (;;) {
        try {
          return action();
        } catch (error) {
          if (!error.code) throw error;
          if (error.code === 'EOF') return 0; // The end of a pipe, on Windows.
          if (error.code !== 'EAGAIN') throw new FS.ErrnoError(ERRNO_CODES[error.code] || ERRNO_CODES.EIO);
          Atomics.wait(pause, 0, 0, 1);
        }
      }
    }

    // On Windows, a virus scanner or an indexer holds a new file open for a moment, and a rename fails meanwhile.
    function renameWithRetry(source, destination) {
      const [TIMEOUT_MS, MAX_DELAY_MS] = [10000, 100];
      for (let sleptMs = 0, delayMs = 1; ; sleptMs += delayMs, delayMs = Math.min(2 * delayMs, MAX_DELAY_MS)) {
        try {
          return fs.renameSync(source, destination);
        } catch (error) {
          const isTransient = process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(error.code);
          if (!isTransient || sleptMs >= TIMEOUT_MS) throw error;
          Atomics.wait(pause, 0, 0, delayMs);
        }
      }
    }

    function transfer(action, stream, heap, offset, length, position) {
      const from = position === undefined ? (stream.seekable ? stream.position : null) : position;
      const size = callNode(() => action(stream.nfd, new Uint8Array(heap.buffer, offset, length), 0, length, from));
      if (position === undefined) stream.position += size;
      return size;
    }

    // Paths go to Node as they are: normalising would break C:/fonts, //server/share and link/..
    SYSCALLS.calculateAt = (directory, name) =>
      directory === AT_FDCWD ? name : SYSCALLS.getStreamFromFD(directory).path + '/' + name;
    SYSCALLS.doMkdir = (path, mode) => callNode(() => fs.mkdirSync(path, mode)) || 0;
    FS.rename = (source, destination) => callNode(() => renameWithRetry(source, destination));
    for (const name of ['rmdir', 'unlink', 'stat', 'lstat'])
      FS[name] = (...paths) => callNode(() => fs[name + 'Sync'](...paths));
    FS.readdir = (path) => callNode(() => fs.readdirSync(path));
    FS.lookupNode = () => ({ id: 1, mode: 0 }); // Nothing reads a directory entry's number or type.

    FS.open = (path, flags, mode) => {
      const waits = flags & O_NONBLOCK ? fs.constants.O_NONBLOCK : 0;
      const nfd = callNode(() => fs.openSync(path, NODEFS.flagsForNode(flags) | waits, mode));
      const status = callNode(() => fs.fstatSync(nfd));
      if (flags & O_DIRECTORY && !status.isDirectory()) {
        fs.closeSync(nfd);
        throw new FS.ErrnoError(ERRNO_CODES.ENOTDIR);
      }
      const fd = FS.nextfd(nfd);
      return (FS.streams[fd] = { fd, nfd, path, flags, position: 0, seekable: status.isFile(), node: {} });
    };

    FS.read = (...args) => transfer(fs.readSync, ...args);

    // The caller goes on to its next buffer however little of this one was written.
    FS.write = (stream, heap, offset, length) => {
      for (let done = 0; done < length; ) done += transfer(fs.writeSync, stream, heap, offset + done, length - done);
      return length;
    };
  },
});
