"""NumPy for modules that light commands import but do not run. Loading it takes longer than such a command does."""

from importlib import import_module
from typing import TYPE_CHECKING, Any


class _LazyNumpy:
    def __getattr__(self, name: str) -> Any:
        return getattr(import_module("numpy"), name)


if TYPE_CHECKING:
    import numpy as np
else:
    np = _LazyNumpy()

__all__ = ["np"]
