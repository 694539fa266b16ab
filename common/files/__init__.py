"""Reading text files as people save them, and writing files whole or not at all."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from common.errors import Refusal
from common.files import reserved
from common.names import quoted

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]  # among all, short files are misread


def opened(path: str) -> BinaryIO:
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise Refusal(f"Cannot read {quoted(path)}: {error.strerror}.") from None


def read_text(path: str) -> str:
    with opened(path) as file:
        return decode(file.read())


def write_file(path: str, pieces: Iterable[bytes]) -> None:
    target = Path(path)
    try:
        reserved.check_free(path)
        if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
            with target.open("wb") as stream:
                stream.writelines(pieces)
            return
        target = target.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder) / "draft"
            with draft.open("wb") as stream:
                stream.writelines(pieces)
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Refusal(f"Cannot write {quoted(path)}: {error.strerror}.") from None


def decode(data: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends, as text with plain newlines."""
    from charset_normalizer import from_bytes  # slow to load, and most commands read no file

    # A list of names looks like noise beside prose, so no reading is ruled out for that, and valid UTF-8 comes first.
    readings = sorted(from_bytes(data, cp_isolation=ENCODINGS, threshold=10), key=lambda each: each.encoding != "utf_8")
    for text in map(str, readings):
        if "\0" not in text and (not text or min(text).isascii()):  # any bytes at all can pass for UTF-16 Chinese
            text = text.replace("\N{BYTE ORDER MARK}", "").removesuffix("\x1a")
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise Refusal("This is not a text file in UTF-8, UTF-16 or Windows-1252.")
