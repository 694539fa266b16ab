"""Reading text files as people save them, and writing files whole or not at all."""

import codecs
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from common import reserved
from common.errors import Refusal
from common.names import quoted

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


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
    """UTF-8, UTF-16 or Windows-1252, with any line ends, as text with plain newlines."""
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1]
    if not encodings and b"\0" in data[:200]:  # UTF-16 without its mark: every Latin letter has a zero byte
        encodings = ["utf-16-le" if data[1:200:2].count(0) > data[:200:2].count(0) else "utf-16-be"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text and not text.startswith("PK\3\4"):
            text = text.replace("\N{BYTE ORDER MARK}", "").removesuffix("\x1a")
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise Refusal("This is not a text file in UTF-8, UTF-16 or Windows-1252. Save a spreadsheet as CSV first.")
