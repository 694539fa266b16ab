"""The part of redscience that a contest's entry is given: the rules of the games, and nothing that plays them well.

Its sandbox holds a copy of what is listed here, in place of our packages and of the cache of compiled code.
"""

import functools
import importlib.util
import shutil
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ("common", "games", "players", "tournaments", "curriculum", "redscience")
KERNELS_FOLDER = "kernels"
_FOR_A_PROGRAM = ("players/__init__.py", *(f"players/agents/{name}.py" for name in ("__init__", "launcher", "limits")))
_FOR_PYTHON = (
    *(f"players/agents/{name}.py" for name in ("entry_library", "imports", "outlines", "python_agent")),
    "players/policies/__init__.py",
    "players/policies/forfeits.py",
    "common/*.py",
    "common/compiled/*.py",
    "common/files/*.py",
    "games/**/*",
)
# A family keeps whatever searches, solves or was trained in `bots`. Fowl Play's trained players are in `compact`.
_NEVER = frozenset({"bots", "compact", "migrations", "__pycache__"})


def copy_to(folder: Path, for_python: bool) -> None:
    """Bytecode comes too, and the files keep their times, which it is checked against."""
    for name in _source_files(for_python):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / name, folder / name)
        bytecode = Path(importlib.util.cache_from_source(str(ROOT / name)))
        if name.suffix == ".py" and bytecode.exists():
            (cache := (folder / name).with_name("__pycache__")).mkdir(exist_ok=True)
            shutil.copyfile(bytecode, cache / bytecode.name)
    (folder / KERNELS_FOLDER).mkdir()
    for path in _kernel_files() if for_python else ():
        shutil.copyfile(path, folder / KERNELS_FOLDER / path.name)


@functools.cache
def _source_files(for_python: bool) -> list[Path]:
    patterns = _FOR_A_PROGRAM + _FOR_PYTHON if for_python else _FOR_A_PROGRAM
    names = [path.relative_to(ROOT) for pattern in patterns for path in ROOT.glob(pattern) if path.is_file()]
    return [name for name in names if _NEVER.isdisjoint(name.parts)]


def _kernel_files() -> Iterator[Path]:
    """The compiled code that a position calls."""
    from common.compiled.cache import FOLDER
    from games import kernel, playouts, stepping

    entries = stepping.STEP, playouts.play_outs, kernel.fill_chances, kernel.draw_event, kernel.legal_length
    names = [entry.function.__name__ for entry in entries]
    names += [f"*_as_{interface.__name__}" for interface in (kernel.Referee, kernel.Rollouts)]
    for name in names:
        yield from FOLDER.glob(f"{name}-*.kernel")
