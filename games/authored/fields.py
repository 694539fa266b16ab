"""A position's fields, by their names: as data and as text."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from games.authored import layout
from games.authored.language.notation import SETUP
from games.authored.language.program import NOBODY, Field, Program

SEAT_NAMES = ("red", "blue", "green", "purple")
_SEAT_LETTERS = "RBGP"


def cells(field: Field, state: Sequence[int]) -> list[int]:
    start = layout.FIELDS + field.offset
    return [*map(int, state[start : start + field.size])]


def indices(field: Field) -> Iterator[tuple[int, ...]]:
    """Those of each cell, in the order of `cells`."""
    return itertools.product(*map(range, field.shape))


def last_roll(last_move: int | None) -> int:
    return last_move if last_move is not None and last_move < SETUP else 0


def in_words(field: Field) -> str:
    return field.name.replace("_", " ").strip()


def cell_name(field: Field, index: tuple[int, ...]) -> str:
    """Such as "red's pits 2"."""
    whose = f"{SEAT_NAMES[index[0]]}'s " if field.each_seat else ""
    return f"{whose}{in_words(field)} {','.join(map(str, index[field.each_seat :]))}".strip()


def space_name(field: Field, index: tuple[int, ...]) -> str:
    """The `data-space` of a cell on the automatic board."""
    return "-".join(map(str, (field.name, *index)))


def value_name(field: Field, value: int) -> str:
    if not field.owners:
        return str(value)
    return "empty" if value == NOBODY else SEAT_NAMES[value]


def view(program: Program, state: Sequence[int]) -> dict[str, Any]:
    found = {}
    for name, field in program.fields.items():
        nested: list[Any] = cells(field, state)
        for side in reversed(field.shape):
            nested = [nested[start : start + side] for start in range(0, len(nested), side)]
        found[name] = nested[0]
    return found


def text(program: Program, state: Sequence[int]) -> str:
    return "\n".join(line for field in program.fields.values() for line in _lines(field, cells(field, state)))


def _lines(field: Field, values: list[int]) -> Iterator[str]:
    if not field.shape or (field.each_seat and len(field.shape) == 1):
        owners = (f"{name} " for name in SEAT_NAMES) if field.each_seat else [""]
        listed = (f"{owner}{value_name(field, value)}" for owner, value in zip(owners, values, strict=False))
        yield f"{field.name}: {', '.join(listed)}"
        return
    marks = [("." if each == NOBODY else _SEAT_LETTERS[each]) if field.owners else str(each) for each in values]
    width = max(map(len, marks))
    side = field.shape[-1]
    rows = [" ".join(each.rjust(width) for each in marks[start : start + side]) for start in range(0, len(marks), side)]
    if len(field.shape) == 1:
        yield f"{field.name}: {rows[0]}"
        return
    yield f"{field.name}:"
    for index, row in zip(itertools.product(*map(range, field.shape[:-1])), rows, strict=True):
        labels = [SEAT_NAMES[index[0]].ljust(6), *index[1:]] if field.each_seat else index
        yield f"  {','.join(map(str, labels))} | {row}"
