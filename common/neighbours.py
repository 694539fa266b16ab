"""The modules beside a user's file, which come first for it as they do for `python FILE.py`."""

import pkgutil
import sys
from collections.abc import Iterable
from importlib.machinery import FrozenImporter
from pathlib import Path


def modules_beside(file: Path, folders: Iterable[str]) -> set[str]:
    """Their names. None takes the place of `games`, or of a module that is built into Python."""
    names = {module.name for module in pkgutil.iter_modules(folders)} - {file.stem, "games", "__main__"}
    return {name for name in names if name not in sys.builtin_module_names and not FrozenImporter.find_spec(name)}
