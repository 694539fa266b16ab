"""The game factory's form: a line game's record as fields that people can fill in, and back."""

import re
from collections.abc import Mapping
from typing import Any

from django import forms

from common.errors import Refusal
from common.names import quoted
from common.web import Form
from games.geometry.spaces import Grid, Point
from games.line import layout, reading
from games.line.rules import LineRules

FAMILY = "line"
LOCKED = "locked"
_MARK = re.compile(rf"(\d\d?),(\d\d?),(\d\d?)=({'|'.join((LOCKED, *layout.COLOUR_NAMES))})")
_AS_RECORDED = (
    *("board", "players", "colours", "line", "line_outcome", "diagonals"),
    *("movement", "pieces_a_turn", "stalemate", "draw_offers", "clock"),
)


def _whole(label: str, low: int, high: int, **options: Any) -> forms.IntegerField:
    errors = dict.fromkeys(("required", "invalid", "min_value", "max_value"), f"A whole number from {low} to {high}.")
    return forms.IntegerField(label=label, min_value=low, max_value=high, error_messages=errors, **options)


def _one_of(label: str, values: tuple[Any, ...], *words: str) -> forms.TypedChoiceField:
    kind: Any = type(values[0])
    return forms.TypedChoiceField(label=label, choices=list(zip(values, words, strict=True)), coerce=kind)


class RulesForm(Form):
    """A line game's rules. Columns, rows and layers are as the page draws them: on stacks, rows are the height."""

    board = _one_of("Kind", layout.BOARDS, "Squares", "Stacks: pieces fall")
    columns = _whole("Columns", 1, reading.MAX_SIDE)
    rows = _whole("Rows", 1, reading.MAX_SIDE)
    layers = _whole("Layers", 1, reading.MAX_SIDE)
    players = _one_of("Players", (2, 3, 4), "2", "3", "4")
    colours = _one_of("Colours", layout.COLOURS, "One each", "One for all", "Players choose")
    reserve = forms.CharField(
        required=False,
        max_length=40,
        widget=forms.TextInput({"placeholder": "Enough to fill the board", "autocomplete": "off"}),
        help_text="Pieces of each colour, such as 4 or 4, 3. Placed pieces can move once these are used up.",
    )
    pieces_a_turn = _one_of("Pieces a turn", (1, 2), "1", "2")
    movement = _one_of("Movement", layout.MOVEMENTS, "None", "One step", "Slide or leap")
    line = _whole("In a row", 2, reading.MAX_SIDE, required=False, widget=forms.NumberInput({"placeholder": "None"}))
    line_outcome = _one_of("Its maker", layout.LINE_OUTCOMES, "Wins", "Loses")
    diagonals = forms.BooleanField(label="Diagonals count", required=False)
    stalemate = _one_of(
        "At a stalemate", layout.STALEMATES, "A draw", "All win", "All lose", "Longest row wins", "Shortest row loses"
    )
    draw_offers = forms.BooleanField(label="Draw offers", required=False)
    clock = _whole("Seconds a turn", 3, 300)
    start = forms.CharField(required=False, max_length=30_000)  # such as "1,1,1=locked 2,2,1=black"

    def clean_reserve(self) -> list[int]:
        counts = re.split(r"[\s,;]+", self.cleaned_data["reserve"].strip(",;"))
        if not all(count.isdecimal() for count in counts if count):
            raise forms.ValidationError(f"{quoted(self.cleaned_data['reserve'])} is not a list of whole numbers.")
        return [int(count) for count in counts if count]

    def grid(self) -> Grid:
        given = self.cleaned_data
        if not given.keys() >= {"board", "columns", "rows", "layers"}:
            raise Refusal("Give the board a size to see it.")
        sides = _turned((given["columns"], given["rows"], given["layers"]), given["board"] == "stacks")
        return reading.read_grid({"board": given["board"], "sides": list(sides)})

    def marks(self) -> dict[Point, str]:
        """Locks and starting pieces, by column, row and layer. Those off the board are kept, in case it grows back."""
        found = _MARK.findall(self.cleaned_data.get("start", ""))
        return {(int(column), int(row), int(layer)): content for column, row, layer, content in found}

    def start_of(self, grid: Grid) -> dict[int, str]:
        spaces = {grid.space_at(_point(place, grid.stacks)): content for place, content in self.marks().items()}
        return {space: content for space, content in spaces.items() if space >= 0}

    def paint(self, space: int, content: str) -> None:
        """Put a lock or a piece on a space, or take it off if it is there."""
        grid, marks = self.grid(), self.marks()
        if space < grid.spaces and marks.pop(place := _place(grid, space), None) != content:
            marks[place] = content
        self.cleaned_data["start"] = _marks_text(marks)

    def rules(self) -> LineRules:
        """The rules in the form. Those that cannot work are refused, with the reason."""
        if self.errors:
            raise Refusal("Mend the marked fields.")
        given, grid = self.cleaned_data, self.grid()
        start, reserve = self.start_of(grid), given["reserve"]
        colours = reading.colour_counts(given["colours"], given["players"])[0]
        record = {field: given[field] for field in _AS_RECORDED} | {
            "sides": list(grid.sides),
            "reserve": reserve * colours if len(reserve) == 1 else reserve or None,
            "locked": [grid.name(space) for space, content in start.items() if content == LOCKED],
            "placed": {grid.name(space): content for space, content in start.items() if content != LOCKED},
        }
        return reading.read_rules(record)


def fields_of(rules: LineRules) -> dict[str, Any]:
    """The form, filled in for these rules."""
    record, grid = rules.record(), rules.grid
    marks = {_place(grid, space): LOCKED for space in rules.locked}
    marks |= {_place(grid, space): layout.COLOUR_NAMES[colour] for space, colour in rules.placed}
    fields = {field: record[field] for field in _AS_RECORDED} | {"start": _marks_text(marks)}
    fields |= zip(("columns", "rows", "layers"), _turned(grid.sides, grid.stacks), strict=True)
    return fields | {"reserve": _reserve_text(rules)}


def _reserve_text(rules: LineRules) -> str:
    """The reserve as text. It is blank where it merely fills the board, so that it follows the board's size."""
    free = rules.grid.spaces - len(rules.locked) - len(rules.placed)
    if rules.reserve == reading.ample_reserve(rules.colours, rules.players, free, rules.pieces_a_turn):
        return ""
    alike = (
        len(set(rules.reserve)) == 1 and len(rules.reserve) == reading.colour_counts(rules.colours, rules.players)[0]
    )
    return ", ".join(map(str, rules.reserve[:1] if alike else rules.reserve))


def _turned(point: Point, stacks: bool) -> Point:
    return (point[0], point[2], point[1]) if stacks else point


def _point(place: Point, stacks: bool) -> Point:
    return tuple(number - 1 for number in _turned(place, stacks))


def _place(grid: Grid, space: int) -> Point:
    return tuple(number + 1 for number in _turned(grid.points[space], grid.stacks))


def _marks_text(marks: Mapping[Point, str]) -> str:
    return " ".join(f"{','.join(map(str, place))}={content}" for place, content in marks.items())
