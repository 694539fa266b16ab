"""Compile hot loops with Numba, each once, and keep the machine code on disk.

- A `kernel` is a function that is compiled into whatever calls it.
- An `entry` is one that Python calls. Its annotations give its only signature.
- A part implements an `Interface` for one kind of data. Other compiled code calls it through function pointers, so the
  two are compiled apart, and any pairing of them needs no compiler.
- A NamedTuple reaches compiled code as one pointer, once it has been `pinned`.
"""

from common.compiled.entries import Entry, NotCompiled, entry, forbid_compiling, when_compiling
from common.compiled.kernels import inlined, kernel, unsigned
from common.compiled.parts import Interface, Part, implement
from common.compiled.pinning import pinned, unpinned
from common.compiled.signatures import ByValue, Generator, Reals, Reals2D, Wholes, Wholes2D

__all__ = [
    "ByValue",
    "Entry",
    "Generator",
    "Interface",
    "NotCompiled",
    "Part",
    "Reals",
    "Reals2D",
    "Wholes",
    "Wholes2D",
    "entry",
    "forbid_compiling",
    "implement",
    "inlined",
    "kernel",
    "pinned",
    "unpinned",
    "unsigned",
    "when_compiling",
]
