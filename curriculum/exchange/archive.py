"""Open an export's zip file safely: sizes are checked before anything is unpacked."""

import json
import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np

from common.errors import Refusal
from curriculum.exchange import format


class Damaged(Refusal):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The export is damaged: {cause}.")


def require(condition: Any, cause: str) -> None:
    if not condition:
        raise Damaged(cause)


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Report any error in the block as a damaged export, since a file from outside can break a reader in any way."""
    try:
        yield
    except Damaged:
        raise
    except Refusal as refusal:
        raise Damaged(f"{what} cannot be used. {str(refusal).rstrip('.')}") from None
    except Exception:
        raise Damaged(f"{what} cannot be read") from None


class Archive:
    def __init__(self, file: IO[bytes]) -> None:
        foreign = Refusal("This file is not a redscience AI export.")
        if not file.seekable():
            raise Refusal("An export must be read from a file, not from a pipe.")
        size = file.seek(0, 2)
        _ = file.seek(0)
        start = file.read(4)
        if not size:
            raise Refusal("The file is empty.")
        if size > format.MAX_PACKED:
            raise Refusal(f"The file is too large: an export is at most {format.MAX_PACKED >> 20} MB.")
        if not start.startswith(b"PK"):
            raise foreign
        if not zipfile.is_zipfile(file):
            raise Refusal("The file is cut short. Copy or download it again.")
        with reading("its list of contents"):
            self._zip = zipfile.ZipFile(file)
        members = self._zip.infolist()
        if sum(member.file_size for member in members) > format.MAX_UNPACKED or any(
            member.filename == format.MANIFEST and member.file_size > format.MAX_MANIFEST for member in members
        ):
            raise Refusal("The file is too large: it would unpack to more than an export may hold.")
        if format.MANIFEST not in self._zip.namelist():
            raise foreign
        with reading(format.MANIFEST), self._open(format.MANIFEST) as member:
            self.manifest = json.loads(member.read(format.MAX_MANIFEST))
        if not isinstance(self.manifest, dict) or self.manifest.get("format") != format.FORMAT:
            raise foreign
        version = self.manifest.get("version", 0)
        require(type(version) is int and version > 0, "it has no format version")
        if version > format.VERSION:
            raise Refusal(
                f"The export is in a newer format ({version}) than this redscience reads. Upgrade to open it."
            )

    def array(self, name: str, dtype: Any, shape: tuple[int, ...] | None = None) -> np.ndarray:
        """An array of this type and shape, or else of one dimension. The header is checked before memory is taken."""
        with reading(name), self._open(name) as member:
            require(np.lib.format.read_magic(member) == (1, 0), f"{name} is not a plain array")
            found, fortran, kind = np.lib.format.read_array_header_1_0(member)
            fits = len(found) == 1 if shape is None else found == shape
            require(fits and kind == np.dtype(dtype), f"{name} has the wrong shape or type")
            size = math.prod(found) * kind.itemsize
            require(0 <= size <= self._zip.getinfo(name).file_size, f"{name} is shorter than it claims")
            data = member.read(size)
            require(not member.read(1), f"{name} is longer than it claims")  # and reaching the end checks its CRC
            return np.frombuffer(data, kind).reshape(found, order="F" if fortran else "C").copy()

    def _open(self, name: str) -> IO[bytes]:
        # Python unpacks the other methods without a limit on what one read may yield.
        method = self._zip.getinfo(name).compress_type
        require(method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), f"{name} is packed by an unknown method")
        return self._zip.open(name)
