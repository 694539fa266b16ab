"""Reading the cells of an .xlsx workbook, within bounds."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl

from common.errors import Refusal

MAX_UNPACKED = 10 << 20
MAX_ROWS = 100_000
MAX_CELLS = 2_000_000  # with the empty ones before a row's last


def read_cells(data: bytes) -> list[list[str]]:
    """The rows of the sheet that was open, or if that is empty of the first that is not. A formula gives its value."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise Refusal(f"The workbook is larger than {MAX_UNPACKED >> 20} MB when unpacked. Save it as CSV.")
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that openpyxl drops
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheets = _sheets(sorted(shown, key=lambda sheet: sheet is not book.active))
            return next((rows for rows in sheets if any(map(any, rows))), [])
    except Refusal:
        raise
    except Exception:  # a damaged file makes openpyxl raise whatever its parsers do
        raise Refusal("This file is damaged, or is not an .xlsx workbook. Save it as .xlsx or CSV.") from None


def _sheets(sheets: list[Any]) -> Iterator[list[list[str]]]:
    rows_read = cells_read = characters = 0
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs state them wrongly, which would cut the sheet short
        rows = []
        for values in sheet.iter_rows(values_only=True):
            rows.append([_text(value) for value in values])
            rows_read, cells_read = rows_read + 1, cells_read + len(values)
            characters += sum(map(len, rows[-1]))  # one stored string can stand in any number of cells
            if rows_read > MAX_ROWS or cells_read > MAX_CELLS or characters > MAX_UNPACKED:
                raise Refusal(
                    f"The workbook has more than {MAX_ROWS:,} rows, {MAX_CELLS:,} cells or {MAX_UNPACKED >> 20} MB of "
                    "text. Save the part that you need as CSV."
                )
        yield rows


def _text(value: Any) -> str:
    """A cell's value as one line of text, so that a row's number stays the same in CSV."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else " ".join(str(value).splitlines())
