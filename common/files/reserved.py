"""The files that the site keeps its data in. No command's output may take their place."""

from collections.abc import Iterable
from pathlib import Path

from common.errors import Refusal
from common.names import quoted

_paths: set[Path] = set()


def reserve(paths: Iterable[Path]) -> None:
    """These files, whether or not they exist yet, and all that is in these folders."""
    _paths.update(path.resolve() for path in paths)


def check_free(path: str) -> None:
    target = Path(path).resolve()
    for own in _paths:
        if target.is_relative_to(own) or (target.exists() and own.exists() and target.samefile(own)):
            raise Refusal(f"{quoted(path)} holds the site's own data, so it is left as it is. Name another file.")
