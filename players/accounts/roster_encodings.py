"""Read a roster's file for a command, where nobody sees a preview of its names before they are stored."""

import re
from collections.abc import Callable

from common.errors import Refusal
from common.files import opened
from common.files.sheets import sheet_text
from common.names import quoted

_WORKBOOK_STARTS = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_WORDS_SHOWN = 5


def read_roster_file(path: str, encoding: str | None, warn: Callable[[str], None]) -> str:
    """A file does not say which regional encoding it is in. Windows-1252 is taken only if chardet reads it alike."""
    import chardet  # slow to load

    with opened(path) as file:
        data = file.read()
    if data.startswith(_WORKBOOK_STARTS):
        return sheet_text(data)
    if encoding:
        return sheet_text(_decoded(path, data, encoding).encode("utf-8-sig"))
    likeliest = chardet.detect(data, max_bytes=len(data) + 1)["encoding"] or "ascii"
    if likeliest.lower().startswith(("ascii", "utf-")):
        return sheet_text(data)
    western = data.decode("cp1252", "replace")
    regional = data.decode(likeliest, "replace")
    if western != regional:
        raise Refusal(
            f"{quoted(path)} is not in Unicode, so its names could be garbled. With --encoding cp1252 they read "
            f"{_accented(western)}, and with --encoding {likeliest} {_accented(regional)}. "
            'Name its encoding, or save it as .xlsx or "CSV UTF-8".'
        )
    warn(f"{quoted(path)} is read as Windows-1252: {_accented(western)}. If that is wrong, give --encoding.")
    return sheet_text(data)


def _decoded(path: str, data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise Refusal(f"There is no encoding named {quoted(encoding)}. Try cp1250, cp1251 or cp1252.") from None
    except ValueError:
        raise Refusal(f"{quoted(path)} is not in the encoding {quoted(encoding)}.") from None


def _accented(text: str) -> str:
    words = dict.fromkeys(word for word in re.split(r"""[ \t\r\n,;|"]+""", text) if not word.isascii())
    return quoted(" ".join([*words][:_WORDS_SHOWN]))
