"""Reading text files as people save them, and writing files whole or not at all."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from common.errors import Refusal
from common.files import reserved
from common.names import quoted

# With regional encodings among these, a short file is misread: Irène becomes Irčne.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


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
    import chardet  # slow to load, and most commands read no file

    encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    try:
        text = data.decode(encoding) if encoding else None
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        raise Refusal("This is not a text file in UTF-8, UTF-16 or Windows-1252.")
    text = text.replace("\N{BYTE ORDER MARK}", "").removesuffix("\x1a")  # DOS ended a file with that
    return text.replace("\r\n", "\n").replace("\r", "\n")
