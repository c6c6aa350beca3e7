"""Installs as users do, from a clone and from the package, into temporary directories. The source is then deleted."""
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.docs import read_example
from support.paths import ROBOTO, ROOT
from support.shipped import VERSION, bake_main_job, check_main_job, run

pytestmark = [pytest.mark.plain, pytest.mark.xdist_group("install")]  # One process, so that `made` builds once.

EXAMPLE = read_example("docs/reference/c-library.md", "An example")
LINK_SHARED = read_example("docs/reference/c-library.md", "With the shared library")
LINK_STATIC = read_example("docs/reference/c-library.md", "With the static library")
# Without optimising, to save time: the bytes of a bake do not depend on it. As root, ldconfig would change the system.
MAKE = ["make", f"-j{os.cpu_count()}", "CFLAGS=-O0", "LDCONFIG=:"]


@dataclass
class Installation:
    prefix: Path
    sysroot: str = ""

    @property
    def libdir(self):
        return next(self.prefix.rglob("libfontbake.a")).parent


def clone_working_tree(directory):
    """Through a repository of its own, so that changes which are not yet committed are tested too."""
    origin, source = directory / "origin.git", directory / "source"
    git = ["git", f"--git-dir={origin}", f"--work-tree={ROOT}", "-c", "user.name=test", "-c", "user.email=test@invalid"]
    no_settings = {"GIT_CONFIG_GLOBAL": os.devnull}
    run("git", "init", "--bare", origin, env=no_settings)
    run(*git, "add", "--all", cwd=ROOT, env=no_settings)
    run(*git, "commit", "--message=test", cwd=ROOT, env=no_settings)
    run("git", "clone", origin.as_uri(), source, env=no_settings)
    shutil.rmtree(origin)
    return source


def run_dpkg(root, *arguments):
    """The libraries that the package depends on are the system's, which this root's database does not know."""
    return run("dpkg", f"--root={root}", f"--log={root}.log", "--force-not-root,script-chrootless,depends,bad-path",
               *arguments)


def install_package(package, root):
    (root / "var/lib/dpkg").mkdir(parents=True, exist_ok=True)
    run_dpkg(root, "--install", package)


def list_files(directory):
    return {str(path.relative_to(directory)) for path in directory.rglob("*") if path.is_symlink() or path.is_file()}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A directory with `prefix`, `staged tree`, the package, and `root` where that is installed."""
    assert shutil.which("dpkg-shlibdeps"), "dpkg-dev is not installed; `make test` installs it"
    directory = tmp_path_factory.mktemp("install")
    source = clone_working_tree(directory)
    run(*MAKE, "install", f"PREFIX={directory}/prefix", cwd=source)
    run("sh", "-c", 'umask 077; exec "$@"', "sh", *MAKE, "install", f"DESTDIR={directory}/staged tree", cwd=source)
    # Unoptimised, which builds faster. `make test-image` builds and runs the optimised package.
    run("env", "DEB_BUILD_OPTIONS=noopt", "make", "deb", cwd=source)
    [package] = source.glob(f"build/fontbake_{VERSION}_*.deb")
    shutil.move(package, directory / "fontbake.deb")
    shutil.rmtree(source)
    install_package(directory / "fontbake.deb", directory / "root")
    return directory


@pytest.fixture(params=["source", "package"])
def installed(request, made):
    if request.param == "source":
        return Installation(made / "prefix")
    return Installation(made / "root/usr", str(made / "root"))


def test_the_installed_daemon_does_the_main_job_and_serves_its_dashboard(installed, start_daemon):
    daemon = start_daemon(program=installed.prefix / "bin/fontbaked")
    check_main_job(daemon)
    assert daemon.get("/").expect(200).body == (ROOT / "server/dashboard/index.html").read_bytes()


def test_everything_reports_one_version(installed):
    for program in "fontbake", "fontbaked":
        assert run(installed.prefix / "bin" / program, "--version").split()[:2] == [program, VERSION]
    assert run("pkg-config", "--modversion", installed.libdir / "pkgconfig/fontbake.pc").strip() == VERSION


@pytest.mark.parametrize("commands", [LINK_SHARED, LINK_STATIC], ids=["shared", "static"])
def test_the_manuals_example_links_and_bakes(installed, commands, tmp_path):
    (tmp_path / "example.c").write_text(EXAMPLE)
    shutil.copy(ROBOTO, tmp_path)
    env = {"PKG_CONFIG_PATH": str(installed.libdir / "pkgconfig"), "PKG_CONFIG_SYSROOT_DIR": installed.sysroot}
    if commands == LINK_SHARED:
        env["LD_LIBRARY_PATH"] = str(installed.libdir)
    run("sh", "-ec", commands, cwd=tmp_path, env=env)
    assert {path.name: path.read_bytes() for path in tmp_path.glob("atlas*")} == bake_main_job()
    needed = re.findall(r"NEEDED +(libfontbake\S*)", run("objdump", "-p", tmp_path / "example"))
    assert needed == (["libfontbake.so.1"] if commands == LINK_SHARED else [])
    rejection = run("./example", ROBOTO, '{"size": -1}', cwd=tmp_path, env=env, status=1)
    assert rejection.startswith("invalid_parameter: /size ")


@pytest.mark.parametrize("compiler", [["cc", "-std=c99", "-xc"], ["c++", "-std=c++11", "-xc++"]], ids=["c", "c++"])
def test_the_example_compiles_without_warnings(made, compiler, tmp_path):
    (tmp_path / "example").write_text(EXAMPLE)
    run(*compiler, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", f"-I{made}/prefix/include",
        tmp_path / "example")


def test_the_libraries_export_only_their_own_names(installed):
    def list_defined_symbols(*arguments):
        return set(run("nm", "--defined-only", "--extern-only", "--just-symbols", *arguments).split())

    header = (installed.prefix / "include/fontbake.h").read_text()
    declared = set(re.findall(r"^FB_API [^(]*\b(\w+)\(", header, re.MULTILINE))
    assert list_defined_symbols("--dynamic", installed.libdir / "libfontbake.so") == declared
    static = list_defined_symbols(installed.libdir / "libfontbake.a")
    assert declared <= static
    assert not {name for name in static if not name.startswith("fb_")}


@pytest.mark.parametrize("command", ["fontbake", "fontbake bake", "fontbake msdf-atlas-gen", "fontbaked"])
def test_a_man_page_has_every_line_of_the_help(made, command):
    program, *words = command.split()
    page = made / f"prefix/share/man/man1/{program}.1"
    assert run("groff", "-man", "-ww", "-z", page) == ""
    text = " ".join(run("groff", "-man", "-Tutf8", "-P-cbou", "-rLL=1000n", page).split())
    for line in run(made / "prefix/bin" / program, *words, "--help").splitlines():
        assert " ".join(re.sub(r"^[Uu]sage:|:$", "", line).split()) in text
    assert f"fontbake {VERSION}" in text


def test_the_installed_unit_is_valid_and_starts_the_installed_daemon(made):
    unit = made / "prefix/lib/systemd/system/fontbaked.service"
    assert f"\nExecStart={made}/prefix/bin/fontbaked\n" in unit.read_text()
    assert run("systemd-analyze", "verify", "--recursive-errors=no", "--man=no", unit) == ""


def test_destdir_stages_readable_files_that_name_the_prefix_alone(made):
    staged = made / "staged tree"
    assert list_files(staged) == {f"usr/local/{name}" for name in list_files(made / "prefix")}
    assert sorted(os.listdir(staged / "usr/local/bin")) == ["fontbake", "fontbaked"]
    for path in staged.rglob("*"):
        assert path.stat().st_mode & 0o777 in (0o644, 0o755), path
        assert path.is_dir() or b"staged tree" not in path.read_bytes(), path


def test_uninstall_removes_its_own_files_and_no_others(made, tmp_path):
    shutil.copytree(made / "staged tree", tmp_path / "staged tree", symlinks=True)
    (tmp_path / "staged tree/usr/local/bin/other").touch()
    run(*MAKE, "uninstall", f"DESTDIR={tmp_path}/staged tree", cwd=ROOT)
    assert list_files(tmp_path) == {"staged tree/usr/local/bin/other"}


@pytest.mark.parametrize("prefix", ["~/.local", "/my programs"])
def test_a_prefix_that_cannot_work_is_rejected(prefix, tmp_path):
    output = run(*MAKE, "uninstall", f"DESTDIR={tmp_path}/", f"PREFIX={prefix}", cwd=ROOT, status=2)
    assert f'PREFIX must be an absolute path without spaces, not "{prefix}"' in output


def test_the_package_depends_on_each_library_that_it_loads(made):
    depends = {entry.split()[0] for entry in run("dpkg-deb", "--field", made / "fontbake.deb", "Depends").split(",")}
    files = [*made.glob("root/usr/bin/*"), *made.glob("root/usr/lib/*/libfontbake.so")]
    needed = set(re.findall(r"NEEDED +(\S+)", run("objdump", "-p", *files)))
    assert {"libfreetype.so.6", "libsqlite3.so.0"} <= needed
    for soname in needed:
        owners = re.findall(r"^[^:\s]+", run("dpkg-query", "--search", f"*/{soname}"), re.MULTILINE)
        assert depends & set(owners), soname


def test_the_package_keeps_settings_until_a_purge_and_the_data_for_good(made, tmp_path):
    root = tmp_path / "root"
    install_package(made / "fontbake.deb", root)
    assert run_dpkg(root, "--verify", "fontbake") == ""
    assert "\nExecStart=/usr/bin/fontbaked\n" in (root / "usr/lib/systemd/system/fontbaked.service").read_text()
    settings, database = root / "etc/fontbake/fontbaked.env", root / "var/lib/fontbake/fontbake.db"
    assert settings.stat().st_mode & 0o777 == 0o600
    settings.write_text("FONTBAKE_WORKERS=3\n")
    database.parent.mkdir()
    database.touch()
    install_package(made / "fontbake.deb", root)
    run_dpkg(root, "--remove", "fontbake")
    assert settings.read_text() == "FONTBAKE_WORKERS=3\n"
    assert not list_files(root / "usr")
    run_dpkg(root, "--purge", "fontbake")
    assert not settings.exists()
    assert database.exists()
