"""The command line and the environment that start a launcher, inside bubblewrap where this host has it."""

import functools
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from common.names import printable
from players.agents import bundles, limits

AGENT_FOLDER = "/agent"
_ROOT = Path(__file__).resolve().parents[2]
_PACKAGES = ("common", "games", "players")  # not the folder that holds them, which may hold secrets too
_PARTS_OF_A_PREFIX = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "share", "pyvenv.cfg")
_FOR_THE_LINKER = ("/etc/ld.so.cache", "/etc/alternatives")
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def problem() -> str | None:
    """Why the sandbox does not start on this host; None if it does."""
    if not limits.can_filter():
        return "it needs Linux, on x86-64 or 64-bit Arm"
    return _tried(program) if (program := shutil.which("bwrap")) else "bubblewrap is not installed"


@functools.cache
def _tried(program: str) -> str | None:
    words = _bubblewrap(program, [], None, [])
    try:
        done = subprocess.run([*words, _python(), "-S", "-c", ""], env={}, capture_output=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"bubblewrap could not be run: {error}"
    said = printable(done.stderr.decode(errors="replace")).strip().rstrip(".")[:300]
    return f"bubblewrap does not start here ({said or done.returncode})" if done.returncode else None


def launcher(
    folder: Path, private: Path, command: Sequence[str], kernels: Path | None, sandboxed: bool
) -> tuple[list[str], dict[str, str]]:
    """How to start the launcher for the files in `folder`. `private` is never shown, wherever it lies."""
    temporary = "/tmp" if sandboxed else str(folder.with_name("tmp"))
    environment = {
        **{"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": temporary, "TMPDIR": temporary, "LANG": "C.UTF-8"},
        **{"PYTHONHASHSEED": "0", "JOBLIB_MULTIPROCESSING": "0", **_ONE_THREAD},
        "PYTHONPATH": os.pathsep.join(map(str, [_ROOT, *_libraries()])),
        **({"NUMBA_CACHE_DIR": str(kernels)} if kernels else {}),
    }
    words = [_python(), "-S", "-P", "-X", "utf8", "-m", "players.agents.launcher"]
    if not sandboxed:
        return words, environment
    shown = [*_libraries(), *(_ROOT / package for package in _PACKAGES), *([kernels] if kernels else [])]
    programs = [command[0], os.path.realpath(command[0])] if command and Path(command[0]).is_absolute() else []
    for program in programs:
        shown += _parts([prefix]) if (prefix := bundles.installation_of(program)) else [Path(program)]
    own = ["--ro-bind", str(folder), AGENT_FOLDER, "--chdir", AGENT_FOLDER]
    return [*_bubblewrap(shutil.which("bwrap") or "bwrap", shown, private, own), *words], environment


def _bubblewrap(program: str, shown: Sequence[Path], private: Path | None, more: Sequence[str]) -> list[str]:
    words = [program, "--unshare-all", "--unshare-user", "--uid", "65534", "--gid", "65534", "--cap-drop", "ALL"]
    words += ["--hostname", "sandbox", "--as-pid-1", "--new-session", "--proc", "/proc", "--dev", "/dev"]
    words += ["--size", str(limits.TEMPORARY_BYTES), "--tmpfs", "/tmp"]
    prefixes = ["/", "/usr", "/usr/local", sys.prefix, sys.base_prefix, os.path.realpath(sys.base_prefix)]
    paths = {*_parts(map(Path, prefixes)), *map(Path, _FOR_THE_LINKER), Path(_python()), *shown}
    paths = {path for path in paths if path.exists() and path.resolve() != private}
    tops, read_only = sorted(path for path in paths if paths.isdisjoint(path.parents)), ["/proc", "/dev", "/"]
    for path in tops:
        words += ["--ro-bind", str(path), str(path)]
    for path in tops if private else ():
        if private and private.is_relative_to(path.resolve()):
            read_only.append(str(path / private.relative_to(path.resolve())))
            words += ["--tmpfs", read_only[-1]]
    return [*words, *more, *(word for path in read_only for word in ("--remount-ro", path)), "--"]


def _parts(prefixes: Iterable[Path]) -> list[Path]:
    return [prefix / part for prefix in prefixes for part in _PARTS_OF_A_PREFIX]


def _python() -> str:
    return os.path.realpath(sys.executable)


def _libraries() -> list[Path]:
    return [Path(folder) for folder in sys.path if Path(folder).name in ("site-packages", "dist-packages")]
