"""Sheets: CSV and workbooks read as people save them, and CSV written so that a spreadsheet takes text for text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import Any, NamedTuple

from common import near_misses
from common.errors import Refusal
from common.files import decode, opened
from common.names import quoted

DELIMITERS = ",;\t|"
MAX_WARNINGS = 10
MAX_COLUMNS = 1_000
_ZIP, _OLD_WORKBOOK = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Row(NamedTuple):
    number: int  # as a spreadsheet or an editor shows it
    cells: list[str]


def read_sheet(path: str) -> str:
    with opened(path) as file:
        return sheet_text(file.read())


def sheet_text(data: bytes) -> str:
    """A CSV file's text, or a workbook's sheet as such text."""
    if data.startswith(_OLD_WORKBOOK):
        raise Refusal("This is an .xls workbook, or one with a password. Save it as .xlsx or CSV, with no password.")
    if not data.startswith(_ZIP):
        return decode(data)
    from common.files import workbooks  # openpyxl is slow to load

    out = io.StringIO()
    csv.writer(out, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(workbooks.read_cells(data))
    return out.getvalue()


def read_rows(
    text: str,
    required: Sequence[str],
    optional: Sequence[str] = (),
    warn: Callable[[str], None] = lambda _: None,
    synonyms: Mapping[str, str] = {},
) -> list[tuple[int, dict[str, str]]]:
    """The rows below the header, by column, each with its row number. Empty rows and a title are passed over.

    A column that is nearly an optional one, or is headed by one of `synonyms` for it, is refused. `warn` is told of
    each other column that is not read.
    """
    closest: list[str] = []
    known = {near_misses.squashed(column): column for column in (*required, *optional)}
    for delimiter in DELIMITERS:
        rows = split(text, delimiter)
        for at, (_, cells) in enumerate(rows):
            header = [known.get(near_misses.squashed(cell), "") for cell in cells]  # empty where it is not ours
            found = [column for column in required if column in header]
            if len(found) == len(required):
                below = rows[at + 1 :]
                _refuse_near_misses(cells, header, optional, synonyms)
                for warning in islice(_unread(cells, header, below), MAX_WARNINGS):
                    warn(warning)
                return _below(header, [*known.values()], below)
            closest = max(closest, found, key=len)
    if not text.strip():
        raise Refusal("The file is empty.")
    missing = ", ".join(column for column in required if column not in closest)
    raise Refusal(f"The file needs a header row with the columns {', '.join(required)}; it lacks {missing}.")


def split(text: str, delimiter: str) -> list[Row]:
    """The rows that are not empty."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise Refusal(f"Row {reader.line_num} cannot be read: {error}.") from None
    return [row for row in rows if any(row.cells)]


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
    for_excel: bool = False  # which reads UTF-8, and so shows accents, only after a byte order mark

    def lines(self) -> Iterator[bytes]:
        out = io.StringIO()
        if self.for_excel:
            out.write("\N{BYTE ORDER MARK}")
        writer = csv.writer(out)
        for row in chain([self.header], self.rows):
            writer.writerow(map(_inert, row))
            if out.tell() > (1 << 16):
                yield out.getvalue().encode()
                out.seek(0)
                out.truncate()
        yield out.getvalue().encode()


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def _refuse_near_misses(
    titles: list[str], header: list[str], optional: Sequence[str], synonyms: Mapping[str, str]
) -> None:
    missing = [column for column in optional if column not in header]
    other_words = [word for word, column in synonyms.items() if column in missing]
    meant = {}
    for title in {title: None for title, column in zip(titles, header, strict=True) if not column}:
        synonym = near_misses.rewording_of(title, other_words)
        meant[title] = (
            near_misses.misspelling_of(title, optional)
            or near_misses.rewording_of(title, missing)
            or synonyms.get(synonym or "")
        )
        if len(meant) > MAX_COLUMNS:
            raise Refusal(f"The header has more than {MAX_COLUMNS:,} columns.")
    near_misses.refuse("column", meant)


def _unread(titles: list[str], header: list[str], rows: list[Row]) -> Iterator[str]:
    filled = {place for row in rows for place, cell in enumerate(row.cells) if cell}
    for place, (title, column) in enumerate(zip(titles, header, strict=True)):
        if not title and place in filled:
            yield f"Column {place + 1} has no header, and is ignored."
        elif title and not column:
            yield f"The column {quoted(title)} is not known, and is ignored."


def _below(header: list[str], known: list[str], rows: list[Row]) -> list[tuple[int, dict[str, str]]]:
    for column in known:
        if header.count(column) > 1:
            raise Refusal(f"The header has the column {column} twice.")
    for number, cells in rows:
        if any(cells[len(header) :]):
            raise Refusal(f"Row {number} has more values than the header has columns.")
    by_column = [(number, dict(zip(header, cells, strict=False))) for number, cells in rows]
    return [(number, {column: cells.get(column, "") for column in known}) for number, cells in by_column]
