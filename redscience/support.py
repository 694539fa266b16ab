"""What redscience needs of the machine. `./run` runs this file before it installs anything, so it needs no library."""

import platform
import sqlite3
import sys

OLDEST_SQLITE = (3, 35)  # for RETURNING
_WHEELS = "Linux with glibc 2.28 or newer on x86-64 or ARM64, and macOS 12 or newer on Apple silicon"


def sqlite_problem() -> str | None:
    if sqlite3.sqlite_version_info >= OLDEST_SQLITE:
        return None
    found = ".".join(map(str, sqlite3.sqlite_version_info))
    return f"redscience needs SQLite 3.35 or newer, and this Python has {found}. Use a newer build of Python."


def platform_problem() -> str | None:
    """Why Numba has no wheel for this machine, if so. pip would try to build it, and fail after minutes."""
    system = platform.system()
    machine = platform.machine()
    if system == "Linux":
        library, version = platform.libc_ver()
        fits = machine in ("x86_64", "aarch64") and library == "glibc" and _numbers(version) >= (2, 28)
        system += f" with {library} {version}" if library else " without glibc"
    else:
        fits = (system, machine) == ("Darwin", "arm64") and _numbers(platform.mac_ver()[0]) >= (12,)
    if fits and sys.maxsize > 2**32:
        return None
    return (
        f"redscience cannot be installed with this Python ({system}, {machine}): it needs Numba's wheels, "
        f"which ./run can get only for 64-bit Python on {_WHEELS}. See docs/running.md."
    )


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".") if part.isdecimal())


if __name__ == "__main__":
    sys.exit(platform_problem() or sqlite_problem())
