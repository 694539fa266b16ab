"""The game factory's form: a line game's record as fields that people can fill in, and back."""

import re
from typing import Any

from django import forms

from common.names import quoted
from games.geometry.spaces import MAX_SIDE, Grid
from games.line import layout, reading
from games.line.rules import LineRules
from redscience.pages.factory.board_form import LOCKED, BoardForm, one_of, start_text, turned, whole

_AS_RECORDED = (
    *("board", "players", "colours", "line", "line_outcome", "diagonals"),
    *("movement", "pieces_a_turn", "stalemate", "draw_offers", "clock"),
)


class RulesForm(BoardForm):
    family = "line"
    fields_template = "tournaments/factory_line.html"
    brushes = (LOCKED, *layout.COLOUR_NAMES)
    size_fields = BoardForm.size_fields | {"layers"}

    board = one_of("Kind", layout.BOARDS, "Squares", "Stacks: pieces fall")
    layers = whole("Layers", 1, MAX_SIDE)
    players = one_of("Players", (2, 3, 4), "2", "3", "4")
    colours = one_of("Colours", layout.COLOURS, "One each", "One for all", "Players choose")
    reserve = forms.CharField(
        required=False,
        max_length=40,
        widget=forms.TextInput({"placeholder": "Enough to fill the board", "autocomplete": "off"}),
        help_text="Pieces of each colour, such as 4 or 4, 3. Placed pieces can move once these are used up.",
    )
    pieces_a_turn = one_of("Pieces a turn", (1, 2), "1", "2")
    movement = one_of("Movement", layout.MOVEMENTS, "None", "One step", "Slide or leap")
    line = whole("In a row", 2, MAX_SIDE, required=False, widget=forms.NumberInput({"placeholder": "None"}))
    line_outcome = one_of("Whoever makes it", layout.LINE_OUTCOMES, "Wins", "Loses")
    diagonals = forms.BooleanField(label="Diagonals count", required=False)
    stalemate = one_of(
        "If no one can move",
        layout.STALEMATES,
        "A draw",
        "All win",
        "All lose",
        "Longest row wins",
        "Shortest row loses",
    )

    def clean_reserve(self) -> list[int]:
        counts = re.split(r"[\s,;]+", self.cleaned_data["reserve"].strip(",;"))
        if not all(count.isdecimal() for count in counts if count):
            raise forms.ValidationError(f"{quoted(self.cleaned_data['reserve'])} is not a list of whole numbers.")
        return [int(count) for count in counts if count]

    def read_grid(self) -> Grid:
        given = self.cleaned_data
        sides = turned((given["columns"], given["rows"], given["layers"]), given["board"] == "stacks")
        return reading.read_grid({"board": given["board"], "sides": list(sides)})

    def read_rules(self, start: dict[str, Any]) -> LineRules:
        given, reserve = self.cleaned_data, self.cleaned_data["reserve"]
        colours = reading.colour_counts(given["colours"], given["players"])[0]
        record = {field: given[field] for field in _AS_RECORDED} | {
            "sides": list(self.grid().sides),
            "reserve": reserve * colours if len(reserve) == 1 else reserve or None,
        }
        return reading.read_rules(record | start)


def fields_of(rules: LineRules) -> dict[str, Any]:
    """The form, filled in for these rules."""
    record = rules.record()
    grid = rules.grid
    fields = {field: record[field] for field in _AS_RECORDED}
    fields |= zip(("columns", "rows", "layers"), turned(grid.sides, grid.stacks), strict=True)
    return fields | {"reserve": _reserve_text(rules), "start": start_text(grid, record["locked"], record["placed"])}


def _reserve_text(rules: LineRules) -> str:
    """The reserve as text. It is blank where it merely fills the board, so that it follows the board's size."""
    free = rules.grid.spaces - len(rules.locked) - len(rules.placed)
    if rules.reserve == reading.ample_reserve(rules.colours, rules.players, free, rules.pieces_a_turn):
        return ""
    alike = (
        len(set(rules.reserve)) == 1 and len(rules.reserve) == reading.colour_counts(rules.colours, rules.players)[0]
    )
    return ", ".join(map(str, rules.reserve[:1] if alike else rules.reserve))
