"""A clock that kernels can read without calling Python.

It is C's `timespec_get`, linked by name: a ctypes pointer in a kernel would keep it out of the disk cache.
"""

import ctypes
import sys

import numpy as np
from llvmlite import binding
from numba import types

from common.compiled.kernels import kernel

if sys.platform == "win32":
    _function = ctypes.CDLL("ucrtbase")._timespec64_get
else:
    _function = ctypes.CDLL(None).timespec_get
binding.add_symbol("redscience_timespec_get", ctypes.cast(_function, ctypes.c_void_p).value)
_timespec_get = types.ExternalFunction("redscience_timespec_get", types.intc(types.uintp, types.intc))
_TIME_UTC = 1


@kernel
def nanoseconds(timespec: np.ndarray) -> int:
    """The time now. `timespec` is room for two int64: seconds and nanoseconds."""
    _timespec_get(timespec.ctypes.data, _TIME_UTC)
    return timespec[0] * 1_000_000_000 + timespec[1]
