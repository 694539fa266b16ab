"""The board of a file that draws none: its fields, with owners as pieces on a grid and numbers in cells."""

import math
from collections.abc import Iterable, Iterator, Sequence

from games.authored import fields
from games.authored.language.notation import Part
from games.authored.language.program import NOBODY, Field, Program
from games.authored.showing.shapes import Shape

_CELL, _GAP = 100, 30
_NARROWEST = 520  # so that a small game's words are not huge
_ROW = 10  # the most cells of a one-axis field that go side by side
_SEATS_ROW = 13  # more where each seat has a row, as those are easier to compare unbroken


def clicked_field(program: Program, moves: Iterable[tuple[Part, ...]]) -> Field | None:
    """The array of which each of these moves is one index, or two. Moves of words alone are left to buttons."""
    numbered = [parts for parts in moves if not all(isinstance(part, str) for part in parts)]
    if not numbered or any(isinstance(part, str) for parts in numbered for part in parts):
        return None
    ranked = []
    for field in program.fields.values():
        shape = field.shape[field.each_seat :]
        if shape and all(len(parts) in (len(shape), 2 * len(shape)) for parts in numbered):
            largest = [
                max(int(part) for parts in numbered for part in parts[axis :: len(shape)]) for axis in range(len(shape))
            ]
            spare = [side - 1 - most for side, most in zip(shape, largest, strict=True)]
            if min(spare) >= 0:
                ranked.append(((not field.owners, sum(spare), -len(shape), field.offset), field))
    return min(ranked)[1] if ranked else None


def _places(field: Field) -> list[tuple[float, float]]:
    """Each cell's column and row. Further axes make several grids, with gaps between them."""
    shape = field.shape
    if len(shape) == 1:
        side = math.isqrt(shape[0])
        is_square = side * side == shape[0] > 4 and (field.owners or shape[0] > _ROW)
        across = side if is_square else _wrapped_width(shape[0])
        return [(cell % across, cell // across) for cell in range(shape[0])]
    if len(shape) == 2 and field.each_seat and shape[1] > _SEATS_ROW:
        seats, length = shape
        across = _wrapped_width(length)
        height = math.ceil(length / across) + 0.3
        return [(cell % across, seat * height + cell // across) for seat in range(seats) for cell in range(length)]
    rows, columns = shape[-2:]
    grids = math.prod(shape[:-2])
    across = shape[1] if len(shape) == 4 else max(min(math.ceil(math.sqrt(grids)), _ROW // columns), 1)
    return [
        (grid % across * (columns + 0.3) + column, grid // across * (rows + 0.3) + row)
        for grid in range(grids)
        for row in range(rows)
        for column in range(columns)
    ]


def _wrapped_width(cells: int) -> int:
    return math.ceil(cells / math.ceil(cells / _ROW))


def _is_figure(field: Field) -> bool:
    return len(field.shape) == field.each_seat


def shapes(program: Program, state: Sequence[int], mover: int, clicked: Field | None) -> list[Shape]:
    """The main array comes first. The others are drawn smaller, and then come the single numbers."""
    arrays = [each for each in program.fields.values() if not _is_figure(each)]
    arrays.sort(key=lambda each: (each != clicked, not each.owners))
    width = max([_NARROWEST, *(_CELL * (1 + max(x for x, _ in _places(each))) for each in arrays[:1])])
    found: list[Shape] = []
    letters = width / 22
    top = 0.0
    for field in arrays:
        places = _places(field)
        columns, rows = (1 + max(place[axis] for place in places) for axis in (0, 1))
        size = min(width / columns, 1.75 * _CELL if field is arrays[0] else 0.6 * _CELL)
        left = (width - size * columns) / 2
        if len(program.fields) > 1:
            found.append(Shape("text", (width / 2, top + letters / 2, letters), "dark", fields.in_words(field)))
            top += 1.5 * letters
        for (column, row), index, value in zip(places, fields.indices(field), fields.cells(field, state), strict=True):
            is_clicked = field == clicked and (not field.each_seat or index[0] == mover)
            centre = left + size * (column + 0.5), top + size * (row + 0.5)
            found += _cell(field, index, value, (*centre, size), index[field.each_seat :] if is_clicked else ())
        top += size * rows + _GAP
    for field in filter(_is_figure, program.fields.values()):
        found += _figure(field, fields.cells(field, state), top + letters, width, 1.25 * letters)
        top += 2.2 * letters
    return [*found, Shape("line", (0, 0, width, 0, 0), "clear")]


def _cell(
    field: Field, index: tuple[int, ...], value: int, place: tuple[float, float, float], move: tuple[int, ...]
) -> Iterator[Shape]:
    x, y, size = place
    yield Shape("square", (x, y, 0.95 * size), "wood", move=move, space=fields.space_name(field, index))
    seat = index[0] if field.each_seat else None
    if field.owners:
        if value != NOBODY:
            yield Shape("circle", (x, y, 0.37 * size), value)
    elif value:
        yield Shape("text", (x, y, size * min(0.5, 1.4 / len(str(value)))), seat, str(value))
    elif seat is not None:
        yield Shape("text", (x, y, 0.3 * size), seat, "0")


def _figure(field: Field, values: list[int], y: float, width: float, letters: float) -> Iterator[Shape]:
    yield Shape("text", (0, y, 0.8 * letters), "dark", fields.in_words(field), from_left=True)
    for seat, value in enumerate(values):
        x = width * (0.5 + 0.5 * (seat + 0.5) / len(values))
        colour = seat if field.each_seat else value if field.owners else None
        yield Shape(
            "text",
            (x, y, letters),
            colour,
            fields.value_name(field, value),
            space=fields.space_name(field, (seat,)[: field.each_seat]),
        )
