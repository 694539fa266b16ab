"""CSV: read as people save it, and written so that a spreadsheet takes text for text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain
from typing import Any, NamedTuple

from common.errors import Refusal
from common.names import name_key, quoted

_DELIMITERS = ",;\t|"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def read_rows(text: str, required: Sequence[str], optional: Sequence[str] = ()) -> list[tuple[int, dict[str, str]]]:
    """The rows below the header, by column, each with its row number. Empty rows and a title are passed over."""
    closest: list[str] = []
    for delimiter in _DELIMITERS:
        rows = _split(text, delimiter)
        for at, (_, cells) in enumerate(rows):
            header = [re.sub(r"[\s_-]", "", name_key(cell)) for cell in cells]
            found = [column for column in required if column in header]
            if len(found) == len(required):
                return _below(header, [*required, *optional], rows[at + 1 :])
            closest = max(closest, found, key=len)
    if not text.strip():
        raise Refusal("The file is empty.")
    missing = ", ".join(column for column in required if column not in closest)
    raise Refusal(f"The file needs a header row with the columns {', '.join(required)}; it lacks {missing}.")


def whole_number(column: str, text: str) -> int:
    """A count as a spreadsheet may show it: 1000, 1 000, 1000.0 or 1E+03. Whether 1.000 means 1 is not guessed."""
    if plain := re.fullmatch(r"\+?(\d{1,18})(?:[.,]0{1,2})?", re.sub(r"(?<=\d)[\s'](?=\d{3}\b)", "", text)):
        return int(plain[1])
    if re.fullmatch(r"\d(\.\d+)?[eE]\+?0?\d", text) and Decimal(text) % 1 == 0:
        return int(Decimal(text))
    raise Refusal(f"{column} must be a whole number in plain digits, such as 1000, not {quoted(text)}.")


class Sheet(NamedTuple):
    header: Sequence[str]
    rows: Iterable[Sequence[Any]]

    def lines(self) -> Iterator[bytes]:
        out = io.StringIO()
        writer = csv.writer(out)
        for row in chain([self.header], self.rows):
            writer.writerow(map(_inert, row))
            if out.tell() > 1 << 16:
                yield out.getvalue().encode()
                out.seek(0)
                out.truncate()
        yield out.getvalue().encode()


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def _split(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise Refusal(f"Row {reader.line_num} cannot be read: {error}.") from None
    return [(number, cells) for number, cells in rows if any(cells)]


def _below(header: list[str], known: list[str], rows: list[tuple[int, list[str]]]) -> list[tuple[int, dict[str, str]]]:
    for column in known:
        if header.count(column) > 1:
            raise Refusal(f"The header has the column {column} twice.")
    for number, cells in rows:
        if any(cells[len(header) :]):
            raise Refusal(f"Row {number} has more values than the header has columns.")
    by_column = [(number, dict(zip(header, cells, strict=False))) for number, cells in rows]
    return [(number, {column: cells.get(column, "") for column in known}) for number, cells in by_column]
