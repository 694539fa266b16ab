"""The command line and the environment that start a launcher, inside bubblewrap where this host has it."""

import functools
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import platformdirs

from common.errors import Refusal
from common.names import printable
from players.agents import bundles, entry_library, limits
from players.agents.entry_library import ROOT

AGENT_FOLDER = "/agent"
_KAGGLE_FOLDER = "/kaggle_simulations/agent"  # where agents that were written for Kaggle look for their files
_ENTRY_LIBRARY = "/redscience"
_PATH = "/usr/local/bin:/usr/bin:/bin"
_PACKAGES = ("common", "games", "players")  # not the folder that holds them, which may hold secrets too
_PARTS_OF_A_PREFIX = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "share", "pyvenv.cfg")
_FOR_THE_LINKER = ("/etc/ld.so.cache", "/etc/alternatives")
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_APPARMOR_RESTRICTS = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")  # 1 on Ubuntu since 24.04
_SIGNS_OF_A_CONTAINER = (Path("/.dockerenv"), Path("/run/.containerenv"))
_INSTALLERS = {"apt": "apt install", "dnf": "dnf install", "pacman": "pacman -S", "zypper": "zypper install"}


def problem() -> str | None:
    """Why the sandbox does not start on this host; None if it does."""
    if not limits.can_filter():
        return "it needs Linux, on x86-64 or 64-bit Arm"
    return _tried(program) if (program := shutil.which("bwrap")) else "bubblewrap is not installed"


def require(reason: str) -> None:
    """Refuse where there is no sandbox. The refusal begins with the reason, and says how to get one."""
    if found := problem():
        raise Refusal(f"{reason}, and this computer has none: {found}. {remedy()}")


def remedy() -> str:
    """How to get a sandbox on this system."""
    if not limits.can_filter():
        return "Use a Linux computer or virtual machine, with bubblewrap installed."
    if not shutil.which("bwrap"):
        installer = next((words for program, words in _INSTALLERS.items() if shutil.which(program)), None)
        return f"Install it with: sudo {installer} bubblewrap" if installer else "Install your system's bubblewrap."
    if any(sign.exists() for sign in _SIGNS_OF_A_CONTAINER):
        return (
            "This is a container, and it needs leave to make namespaces. Start it with: "
            "--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined"
        )
    if _APPARMOR_RESTRICTS.exists() and _APPARMOR_RESTRICTS.read_text().strip() == "1":
        return (
            "AppArmor blocks it until it has a profile. Give it one with: sudo apt install apparmor-profiles && "
            "sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && "
            "sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"
        )
    return (
        "It needs user namespaces: with sysctl, set user.max_user_namespaces above 0 and, "
        "where it exists, kernel.unprivileged_userns_clone to 1."
    )


@functools.cache
def _tried(program: str) -> str | None:
    try:
        with tempfile.TemporaryDirectory() as temporary:
            words = [*_bubblewrap(program, temporary, [], [], []), _python(), "-S", "-c", ""]
            done = subprocess.run(words, env={"PATH": _PATH}, capture_output=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"bubblewrap could not be run: {error}"
    said = printable(done.stderr.decode(errors="replace")).strip().rstrip(".")[:300]
    return f"bubblewrap does not start here ({said or done.returncode})" if done.returncode else None


def launcher(
    folder: Path, private: Path, command: Sequence[str], kernels: Path | None, sandboxed: bool, library: Path | None
) -> tuple[list[str], dict[str, str]]:
    """How to start the launcher for the files in `folder`. `private` is never shown, wherever it lies.

    A contest's entry has its `library` in place of our packages and the `kernels`, and those are never shown either.
    """
    ours = ROOT
    hidden = [private]
    shown = _libraries()
    own = ["--ro-bind", str(folder), AGENT_FOLDER, "--ro-bind", str(folder), _KAGGLE_FOLDER, "--chdir", AGENT_FOLDER]
    if library:
        ours = Path(_ENTRY_LIBRARY) if sandboxed else library
        kernels = ours / entry_library.KERNELS_FOLDER
        hidden += _withheld()
        own += ["--ro-bind", str(library), _ENTRY_LIBRARY]
    else:
        shown += [*(ROOT / package for package in _PACKAGES), *([kernels] if kernels else [])]
    outer_temporary = str(folder.with_name("tmp"))
    temporary = "/tmp" if sandboxed else outer_temporary
    environment = {
        "PATH": _PATH,
        "HOME": temporary,
        "TMPDIR": temporary,
        "LANG": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        "JOBLIB_MULTIPROCESSING": "0",
        **_ONE_THREAD,
        "PYTHONPATH": os.pathsep.join(map(str, [ours, *_libraries()])),
    }
    if kernels:
        environment["NUMBA_CACHE_DIR"] = str(kernels)
    words = [_python(), "-S", "-P", "-X", "utf8", "-m", "players.agents.launcher"]
    if not sandboxed:
        return words, environment
    programs = [command[0], os.path.realpath(command[0])] if command and Path(command[0]).is_absolute() else []
    for program in programs:
        shown += _parts([prefix]) if (prefix := bundles.installation_of(program)) else [Path(program)]
    return [*_bubblewrap(shutil.which("bwrap") or "bwrap", outer_temporary, shown, hidden, own), *words], environment


def _withheld() -> list[Path]:
    """Wherever our code, its compiled form or solved tables may lie among the system's own files."""
    packages = [folder / package for folder in (ROOT, *_libraries()) for package in entry_library.PACKAGES]
    caches = [platformdirs.user_cache_path("redscience"), *map(Path, filter(None, [os.environ.get("NUMBA_CACHE_DIR")]))]
    return [path.resolve() for path in (*packages, ROOT / ".git", *caches) if path.is_dir()]


def _bubblewrap(
    program: str, temporary: str, shown: Sequence[Path], private: Sequence[Path], more: Sequence[str]
) -> list[str]:
    words = [
        *_with_bounded_tmp(program, temporary),
        "--unshare-all",
        "--unshare-user",
        "--uid",
        "65534",
        "--gid",
        "65534",
        "--cap-drop",
        "ALL",
    ]
    words += ["--hostname", "sandbox", "--as-pid-1", "--new-session", "--proc", "/proc", "--dev", "/dev"]
    prefixes = ["/", "/usr", "/usr/local", sys.prefix, sys.base_prefix, os.path.realpath(sys.base_prefix)]
    paths = {*_parts(map(Path, prefixes)), *map(Path, _FOR_THE_LINKER), Path(_python()), *shown}
    paths = {path for path in paths if path.exists() and path.resolve() not in private}
    outermost = sorted(path for path in paths if paths.isdisjoint(path.parents))
    read_only = ["/proc", "/dev", "/"]
    for path in outermost:
        words += ["--ro-bind", str(path), str(path)]
        real = path.resolve()
        for folder in sorted({each for each in private if each.is_relative_to(real)}):
            hidden = str(path / folder.relative_to(real))
            words += ["--tmpfs", hidden]  # an empty folder in its place
            read_only.append(hidden)
    words += more
    for mount in read_only:
        words += ["--remount-ro", mount]
    return [*words, "--"]


def _with_bounded_tmp(program: str, empty_folder: str) -> list[str]:
    """The start of bubblewrap's command line, which gives the sandbox a /tmp of a fixed size.

    Before 0.7, bubblewrap cannot size one. It is then mounted first, in a namespace that only bubblewrap is in.
    """
    size = str(limits.TEMPORARY_BYTES)
    if _can_size(program):
        return [program, "--size", size, "--tmpfs", "/tmp"]
    mount_and_go_on = f'mount -n -t tmpfs -o size={size},mode=755 tmpfs "$0" && exec "$@"'
    namespace = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c", mount_and_go_on, empty_folder]
    return [*namespace, program, "--bind", empty_folder, "/tmp"]


@functools.cache
def _can_size(program: str) -> bool:
    return b"--size" in subprocess.run([program, "--help"], capture_output=True, timeout=30).stdout


def _parts(prefixes: Iterable[Path]) -> list[Path]:
    return [prefix / part for prefix in prefixes for part in _PARTS_OF_A_PREFIX]


def _python() -> str:
    return os.path.realpath(sys.executable)


def _libraries() -> list[Path]:
    return [Path(folder) for folder in sys.path if Path(folder).name in ("site-packages", "dist-packages")]
