"""From a JSON record to a rule set. Rules that cannot work are refused with the reason."""

import math
from collections.abc import Mapping
from typing import Any

from common.errors import Refusal
from games.geometry import fields
from games.geometry.spaces import MAX_SIDE, Grid
from games.line import layout
from games.line.rules import LineRules

DEFAULTS: dict[str, Any] = {
    "board": "squares",
    "sides": [3, 3],
    "players": 2,
    "colours": "assigned",
    "reserve": None,  # enough to fill the board
    "placed": {},
    "locked": [],
    "line": 3,
    "line_outcome": "wins",
    "diagonals": True,
    "movement": "none",
    "pieces_a_turn": 1,
    "stalemate": "draws",
    "draw_offers": False,
    "clock": 60,
}


def read_rules(record: Mapping[str, Any]) -> LineRules:
    given = fields.with_defaults(record, DEFAULTS)
    grid = read_grid(given)
    players = fields.number("players", given["players"], 2, 4)
    colours = fields.choice("colours", given["colours"], layout.COLOURS)
    pieces_a_turn = fields.number("pieces_a_turn", given["pieces_a_turn"], 1, 2)
    locked, placed = fields.start(given, grid, grid.read, layout.COLOUR_NAMES)
    free = grid.spaces - len(locked | placed.keys())
    line = None if given["line"] is None else fields.number("line", given["line"], 2, MAX_SIDE)
    line_outcome = fields.choice("line_outcome", given["line_outcome"], layout.LINE_OUTCOMES)
    rules = LineRules(
        grid=grid,
        players=players,
        colours=colours,
        reserve=_reserve(given["reserve"], colours, players, free, pieces_a_turn),
        placed=tuple(sorted(placed.items())),
        locked=tuple(sorted(locked)),
        line=line,
        line_outcome=line_outcome if line else "wins",
        diagonals=fields.flag("diagonals", given["diagonals"]),
        movement=fields.choice("movement", given["movement"], layout.MOVEMENTS),
        pieces_a_turn=pieces_a_turn,
        stalemate=fields.choice("stalemate", given["stalemate"], layout.STALEMATES),
        draw_offers=fields.flag("draw_offers", given["draw_offers"]),
        clock=fields.clock(given),
    )
    _check_start(rules, free)
    _check_goal(rules)
    return rules


def read_grid(given: Mapping[str, Any]) -> Grid:
    stacks = fields.choice("board", given["board"], layout.BOARDS) == "stacks"
    sides = fields.sides(given)
    if len(sides) not in (2, 3):
        raise Refusal(f"sides must list two or three numbers, not {len(sides)}.")
    if len(sides) == 2:
        sides.insert(1 if stacks else 2, 1)  # the last side of a board of stacks is its height
    if math.prod(sides) > layout.MAX_SPACES:
        raise Refusal(f"A board has at most {layout.MAX_SPACES} spaces; this one has {math.prod(sides)}.")
    return Grid((sides[0], sides[1], sides[2]), stacks)


def colour_counts(colours: str, players: int) -> tuple[int, ...]:
    """How many colours there may be in play, the usual number first."""
    return {"assigned": (players,), "shared": (1,), "chosen": (2, 3, 4)}[colours]


def ample_reserve(colours: str, players: int, free: int, pieces_a_turn: int) -> tuple[int, ...]:
    """Enough pieces to fill the free spaces."""
    rounds, rest = divmod(free, players * pieces_a_turn)
    each = rounds * pieces_a_turn + min(rest, pieces_a_turn) if colours == "assigned" else free
    return (each,) * colour_counts(colours, players)[0]


def _reserve(value: Any, colours: str, players: int, free: int, pieces_a_turn: int) -> tuple[int, ...]:
    if value is None:
        return ample_reserve(colours, players, free, pieces_a_turn)
    counts = colour_counts(colours, players)
    reserve = fields.typed("reserve", value, list, "a list with a number for each colour")
    if len(reserve) not in counts:
        wanted = " or ".join(map(str, counts))
        raise Refusal(f"reserve needs a number for each colour: {wanted} here, not {len(reserve)}.")
    return tuple(fields.number("a reserve", count, 0, layout.MAX_SPACES) for count in reserve)


def _check_start(rules: LineRules, free: int) -> None:
    grid = rules.grid
    placed = dict(rules.placed)
    for space, colour in rules.placed:
        if colour >= len(rules.reserve):
            raise Refusal(f"The piece on {grid.name(space)} is {layout.COLOUR_NAMES[colour]}, which is not in play.")
        below = range(space % grid.floor, space, grid.floor) if grid.stacks else ()
        if any(under not in placed and under not in rules.locked for under in below):
            raise Refusal(f"The piece on {grid.name(space)} would fall: there is a free space below it.")
    if not free:
        raise Refusal("The board has no free space, so nobody could move.")
    if not any(rules.reserve) and (rules.movement == "none" or not placed):
        raise Refusal("The reserve is empty and no piece can move, so nobody could play.")


def _check_goal(rules: LineRules) -> None:
    if rules.counts_rows and rules.colours != "assigned":
        raise Refusal("Players' rows can be compared only when each has a colour of their own.")
    if rules.line is None:
        if not rules.counts_rows:
            raise Refusal("Without a line rule, the longest row must win or the shortest lose.")
        return
    locked = set(rules.locked)
    placed = dict(rules.placed)
    windows = [window for window in rules.grid.windows(rules.line, rules.diagonals) if locked.isdisjoint(window)]
    if not windows:
        raise Refusal(f"A line of {rules.line} does not fit on this board.")
    for window in windows:
        if window[0] in placed and all(placed.get(space) == placed[window[0]] for space in window):
            raise Refusal(f"The starting pieces already make a line, from {rules.grid.name(window[0])}.")
    if all(count + list(placed.values()).count(colour) < rules.line for colour, count in enumerate(rules.reserve)):
        raise Refusal(f"No colour has the {rules.line} pieces that a line needs.")
