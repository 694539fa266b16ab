"""Inside an agent's process: what its `import` statements find."""

import functools
import pkgutil
import sys
from collections.abc import Sequence
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    ModuleSpec,
    PathFinder,
    SourceFileLoader,
)
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import games
from common.neighbours import modules_beside
from games import registry
from players.agents.entry_library import PACKAGES
from players.agents.outlines import source_of

_OWN_GAMES = "own_games"  # what an agent's own `games` is loaded as


class Withheld(ImportError):
    """A contest's entry asked for a part of redscience that its sandbox lacks."""


class _AnyEncoding(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return compile(source_of(self.get_data(self.path)), self.path, "exec", dont_inherit=True)


class Imports:
    """The agent's own modules come first, as they do for `python FILE.py`."""

    def __init__(self, file: Path, top: Path, is_entry: bool) -> None:
        self._file = file
        self._top = top
        self._is_entry = is_entry
        self._folders = [*dict.fromkeys([str(file.parent), str(top)])]
        sys.path_hooks.insert(0, self._finder_for)
        self._shadowed = {name for name in PACKAGES if name != "games" and self._own_spec(name)}

    def install(self) -> None:
        if "common" in self._shadowed:  # the games import ours, and soon they cannot
            for family in registry.FAMILIES.values():
                pkgutil.resolve_name(family.game)
        for name in modules_beside(self._file, self._folders) | self._shadowed:
            self._make_way_for(name)
        if self._file.stem != "games" and (spec := self._own_spec("games")) and spec.loader:
            _join_to_games(spec)
        sys.path[:0] = self._folders
        sys.meta_path.insert(0, self)

    def forget_own(self) -> None:
        """The agent's modules will be run afresh. Libraries stay loaded."""
        for name, module in [*sys.modules.items()]:
            file = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(file, str) and file.startswith(f"{self._top}/"):
                del sys.modules[name]

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        """What an entry may not have is simply not there. This only says so in better words."""
        package = name.partition(".")[0]
        if package in self._shadowed:
            return self._own_spec(name) if name == package else None
        if self._is_entry and package in PACKAGES and (name == package or not PathFinder.find_spec(name, path)):
            raise Withheld(name, name=name)
        return None

    def _finder_for(self, folder: str) -> FileFinder:
        """Its other modules are read as its main one is, however their editor saved them."""
        if not (Path(folder).is_relative_to(self._top) and Path(folder).is_dir()):
            raise ImportError
        return FileFinder(folder, (ExtensionFileLoader, EXTENSION_SUFFIXES), (_AnyEncoding, [".py", ".PY"]))

    def _own_spec(self, name: str) -> ModuleSpec | None:
        return PathFinder.find_spec(name, self._folders)

    def _make_way_for(self, name: str) -> None:
        """Code that has imported the other module keeps it, and still finds those of its parts that are in no way."""
        if sys.modules.pop(name, None) is None:
            return
        spec = self._own_spec(name)
        for folder in (spec and spec.submodule_search_locations) or ():
            parts = {path.stem for path in Path(folder).iterdir()}
            for loaded in [*sys.modules]:
                if loaded.startswith(f"{name}.") and loaded.split(".")[1] in parts:
                    del sys.modules[loaded]


def _join_to_games(spec: ModuleSpec) -> None:
    """`games` stays ours, and the names that ours lacks come from the agent's own."""
    ours = games.__getattr__

    @functools.cache
    def own_module() -> ModuleType:
        assert spec.loader is not None
        sys.modules[_OWN_GAMES] = module = module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    def either(name: str) -> Any:
        if name in games.__all__ or name.startswith("__"):
            return ours(name)
        return getattr(sys.modules.get(_OWN_GAMES) or own_module(), name)

    vars(games)["__getattr__"] = either
