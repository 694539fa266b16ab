"""The game factory's form for grid games: a record as fields that people can fill in, and back."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms

from games.geometry.board import Board
from games.geometry.spaces import MAX_SIDE, Grid
from games.grid import board, layout, reading, stock
from games.grid.rules import GridRules
from games.interface import Rules
from redscience.pages.factory.board_form import LOCKED, BoardForm, one_of, start_text, whole

_AS_RECORDED = (
    *("board", "steps", "capture", "capture_steps"),
    *("must_capture", "goal", "line", "swap", "draw_offers", "clock"),
)
# A line-up follows the board's size, so that a copy of a stock game stays whole as that changes.
_LINE_UPS: dict[str, tuple[str, Callable[[int, int], dict[str, str]]]] = {
    "none": ("None", lambda columns, rows: {}),
    "middle": ("Middle four", stock.four_in_the_middle),
    "one-row": ("One row each", partial(stock.home_rows, deep=1)),
    "two-rows": ("Two rows each", partial(stock.home_rows, deep=2)),
    "chequered": ("Chequered", stock.chequered),
}
_USUAL_LINE = 4
_WAY_WORDS = {"orthogonal": "Up, down or sideways"}


def _ways(label: str) -> forms.MultipleChoiceField:
    choices = [(way, _WAY_WORDS.get(way, way.replace("-", " ").capitalize())) for way in layout.WAYS]
    return forms.MultipleChoiceField(label=label, choices=choices, required=False, widget=forms.CheckboxSelectMultiple)


class RulesForm(BoardForm):
    """Fields that the chosen parts do not use are hidden, and count for nothing."""

    family = "grid"
    fields_template = "tournaments/factory_grid.html"
    brushes = (LOCKED, *layout.COLOUR_NAMES)

    board = one_of("Kind", layout.BOARDS, "Squares", "Hexes")
    pieces = one_of("Starting pieces", tuple(_LINE_UPS), *(words for words, _ in _LINE_UPS.values()))
    # Not `action`, which in a browser would hide the form's own address.
    turn = one_of("A move", layout.ACTIONS, "Places a piece", "Steps a piece")
    capture = one_of("Captures", layout.CAPTURES, "None", "By landing on a piece", "By flipping, as in Reversi")
    steps = _ways("Steps onto an empty space")
    capture_steps = _ways("Steps that capture a piece")
    must_capture = forms.BooleanField(label="Only moves that capture are legal", required=False)
    goal = one_of(
        "To win",
        layout.GOALS,
        "Connect your sides",
        "Reach the far row",
        "Have most pieces",
        "Move last",
        "Make a line",
    )
    line = whole("In a row", 2, MAX_SIDE, required=False)
    swap = forms.BooleanField(
        label="Swap rule", required=False, help_text="The second player may take over the first move."
    )

    def clean(self) -> None:
        if self.cleaned_data.get("goal") != "line":
            self.errors.pop("line", None)
            self.cleaned_data["line"] = None

    def read_grid(self) -> Grid:
        given = self.cleaned_data
        return reading.read_grid({"board": given["board"], "sides": [given["columns"], given["rows"]]})

    def line_up(self, grid: Grid) -> dict[int, str]:
        placed = _LINE_UPS[self.cleaned_data.get("pieces", "none")][1](*grid.sides[:2])
        return {grid.read(name): colour for name, colour in placed.items()}

    def read_rules(self, start: dict[str, Any]) -> GridRules:
        record = {field: self.cleaned_data[field] for field in _AS_RECORDED} | {"sides": list(self.grid().sides[:2])}
        record["action"] = self.cleaned_data["turn"]
        used = {
            "steps": record["action"] == "step",
            "capture_steps": record["capture"] == "cover",
            "must_capture": record["capture"] != "none",
        }
        return reading.read_rules({field: value for field, value in record.items() if used.get(field, True)} | start)

    def sketch(self, rules: Rules | None) -> Board:
        return board.with_goals(rules, super().sketch(rules)) if isinstance(rules, GridRules) else super().sketch(rules)


def fields_of(rules: GridRules) -> dict[str, Any]:
    """The form, filled in for these rules."""
    record = rules.record()
    (columns, rows, _) = rules.grid.sides
    pieces = next((key for key, (_, placed) in _LINE_UPS.items() if placed(columns, rows) == record["placed"]), "none")
    start = start_text(rules.grid, record["locked"], record["placed"] if pieces == "none" else {})
    fields = {field: record[field] for field in _AS_RECORDED} | {
        "line": rules.line or _USUAL_LINE,
        "turn": rules.action,
    }
    return fields | {"columns": columns, "rows": rows, "pieces": pieces, "start": start}
