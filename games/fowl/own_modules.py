"""The modules beside a player's file. They share this process with ours, and with those of another such player."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from common.neighbours import modules_beside


class OwnModules:
    def __init__(self, file: Path) -> None:
        self._folder = file.parent
        beside = modules_beside(file, [str(self._folder)])
        self._names = {name for name in beside if not self._is_loaded_from_here(name)}
        self._loaded: dict[str, ModuleType] = {}

    @contextlib.contextmanager
    def first(self) -> Iterator[None]:
        """Within this they come before any others of their names, as for `python FILE.py`. Outside, they are hidden."""
        others = self._take_out()
        sys.modules.update(self._loaded)
        sys.path.insert(0, str(self._folder))
        try:
            yield
        finally:
            sys.path.remove(str(self._folder))
            self._loaded = self._take_out()
            sys.modules.update(others)

    def _take_out(self) -> dict[str, ModuleType]:
        return {name: sys.modules.pop(name) for name in [*sys.modules] if self._has(name)}

    def _has(self, name: str) -> bool:
        """Of a package, only the parts that it has: the rest of our `common` must still be found."""
        package, *parts = name.split(".")
        if package not in self._names:
            return False
        place = self._folder.joinpath(package, *parts)
        return not parts or place.is_dir() or place.with_suffix(".py").is_file()

    def _is_loaded_from_here(self, name: str) -> bool:
        file = getattr(sys.modules.get(name), "__file__", None)
        return file is not None and Path(file).resolve() in (
            self._folder / f"{name}.py",
            self._folder / name / "__init__.py",
        )
