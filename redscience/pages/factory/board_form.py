"""What the factory's forms share: a board's size, and the locks and pieces that clicks put on it."""

import re
from collections.abc import Mapping
from typing import Any, ClassVar

from django import forms

from common.errors import Refusal
from common.web import Form
from games.geometry import board
from games.geometry.spaces import MAX_SIDE, Grid, Point
from games.interface import Rules

LOCKED, EMPTY = "locked", "empty"
_MARK = re.compile(r"(\d\d?),(\d\d?),(\d\d?)=([a-z]+)")


def whole(label: str, low: int, high: int, **options: Any) -> forms.IntegerField:
    errors = dict.fromkeys(("required", "invalid", "min_value", "max_value"), f"A whole number from {low} to {high}.")
    return forms.IntegerField(label=label, min_value=low, max_value=high, error_messages=errors, **options)


def one_of(label: str, values: tuple[Any, ...], *words: str) -> forms.TypedChoiceField:
    kind: Any = type(values[0])
    return forms.TypedChoiceField(label=label, choices=list(zip(values, words, strict=True)), coerce=kind)


class BoardForm(Form):
    """Columns, rows and layers are as the page draws them, so on stacks the rows are the height."""

    family: ClassVar[str]
    fields_template: ClassVar[str]
    brushes: ClassVar[tuple[str, ...]]
    size_fields: ClassVar[set[str]] = {"board", "columns", "rows"}

    columns = whole("Columns", 1, MAX_SIDE)
    rows = whole("Rows", 1, MAX_SIDE)
    draw_offers = forms.BooleanField(label="Draw offers", required=False)
    clock = whole("Seconds a turn", 3, 300)
    start = forms.CharField(required=False, max_length=30_000)  # such as "1,1,1=locked 2,2,1=black"

    def read_grid(self) -> Grid:
        raise NotImplementedError

    def read_rules(self, start: dict[str, Any]) -> Rules:
        """`start` is the record's `locked` and `placed`."""
        raise NotImplementedError

    def line_up(self, grid: Grid) -> dict[int, str]:
        """The pieces that are there before any click."""
        return {}

    def sketch(self, rules: Rules | None) -> board.Board:
        return board.sketch(grid := self.grid(), self.start_of(grid))

    def grid(self) -> Grid:
        if not self.cleaned_data.keys() >= self.size_fields:
            raise Refusal("Give the board a size to see it.")
        return self.read_grid()

    def marks(self) -> dict[Point, str]:
        """What clicks have put, by column, row and layer. Those off the board are kept, in case it grows back."""
        found = _MARK.findall(self.cleaned_data.get("start", ""))
        return {(int(x), int(y), int(z)): content for x, y, z, content in found if content in (*self.brushes, EMPTY)}

    def start_of(self, grid: Grid) -> dict[int, str]:
        marks = {grid.space_at(_point(place, grid.stacks)): content for place, content in self.marks().items()}
        return {space: each for space, each in (self.line_up(grid) | marks).items() if space >= 0 and each != EMPTY}

    def paint(self, space: int, content: str) -> None:
        """Put a lock or a piece on a space, or take it off if it is there."""
        grid = self.grid()
        marks = self.marks()
        if space < grid.spaces:
            marks[place := _place(grid, space)] = EMPTY if self.start_of(grid).get(space) == content else content
            if marks[place] == self.line_up(grid).get(space, EMPTY):
                del marks[place]
        self.cleaned_data["start"] = _marks_text(marks)

    def rules(self) -> Rules:
        """Refuses rules that cannot work, with the reason."""
        if self.errors:
            raise Refusal("Mend the marked fields.")
        grid = self.grid()
        start = {grid.name(space): content for space, content in self.start_of(grid).items()}
        locked = [name for name, content in start.items() if content == LOCKED]
        return self.read_rules({"locked": locked, "placed": {name: start[name] for name in start.keys() - locked}})


def start_text(grid: Grid, locked: list[str], placed: Mapping[str, str]) -> str:
    """The `start` field for a record's locks and pieces."""
    start = dict.fromkeys(locked, LOCKED) | dict(placed)
    return _marks_text({_place(grid, grid.read(name)): content for name, content in start.items()})


def turned(point: Point, stacks: bool) -> Point:
    return (point[0], point[2], point[1]) if stacks else point


def _point(place: Point, stacks: bool) -> Point:
    return tuple(number - 1 for number in turned(place, stacks))


def _place(grid: Grid, space: int) -> Point:
    return tuple(number + 1 for number in turned(grid.points[space], grid.stacks))


def _marks_text(marks: Mapping[Point, str]) -> str:
    return " ".join(f"{','.join(map(str, place))}={content}" for place, content in marks.items())
