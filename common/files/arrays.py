"""Named arrays as bytes, for the database: a zip of .npy files, with no pickle."""

import io
import zipfile
from collections.abc import Mapping

import numpy as np


def pack(arrays: Mapping[str, np.ndarray]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:  # savez's level is slower
        for name, array in arrays.items():
            # A network's weights hardly shrink, and trying takes longer than learning them.
            dense = array.dtype == np.float32 and np.count_nonzero(array) > array.size / 8
            archive.compression = zipfile.ZIP_STORED if dense else zipfile.ZIP_DEFLATED
            with archive.open(f"{name}.npy", "w") as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
    return packed.getvalue()


def unpack(packed: bytes | memoryview) -> Mapping[str, np.ndarray]:
    """Open packed arrays. Each is read afresh when it is asked for."""
    return np.load(io.BytesIO(packed), allow_pickle=False)
