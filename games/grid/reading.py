"""From a JSON record to a rule set. A mix of parts that cannot work is refused with the reason."""

import re
from collections.abc import Mapping
from typing import Any

from common.errors import Refusal
from games.geometry import fields
from games.geometry.spaces import MAX_SIDE, Grid
from games.grid import layout
from games.grid.layout import BLACK, WHITE
from games.grid.rules import GridRules

DEFAULTS: dict[str, Any] = {
    "board": "squares",
    "sides": [8, 8],
    "placed": {},
    "locked": [],
    "action": "place",
    "steps": [],
    "capture": "none",
    "capture_steps": [],
    "must_capture": False,
    "goal": None,
    "line": None,
    "swap": False,
    "draw_offers": False,
    "clock": 60,
}
_LETTERED = re.compile(r"([a-z])(\d{1,2})")


def read_rules(record: Mapping[str, Any]) -> GridRules:
    given = fields.with_defaults(record, DEFAULTS)
    grid = read_grid(given)
    locked, placed = fields.start(given, grid, lambda name: read_space(grid, name), layout.COLOUR_NAMES)
    if given["goal"] is None:
        raise Refusal(f"A grid game needs a goal: one of {', '.join(layout.GOALS)}.")
    rules = GridRules(
        grid=grid,
        placed=tuple(sorted(placed.items())),
        locked=tuple(sorted(locked)),
        action=fields.choice("action", given["action"], layout.ACTIONS),
        steps=_ways("steps", given["steps"]),
        capture=fields.choice("capture", given["capture"], layout.CAPTURES),
        capture_steps=_ways("capture_steps", given["capture_steps"]),
        must_capture=fields.flag("must_capture", given["must_capture"]),
        goal=fields.choice("goal", given["goal"], layout.GOALS),
        line=None if given["line"] is None else fields.number("line", given["line"], 2, MAX_SIDE),
        swap=fields.flag("swap", given["swap"]),
        draw_offers=fields.flag("draw_offers", given["draw_offers"]),
        clock=fields.clock(given),
    )
    for check in (_check_parts, _check_start, _check_goal):
        check(rules)
    return rules


def read_grid(given: Mapping[str, Any]) -> Grid:
    hexes = fields.choice("board", given["board"], layout.BOARDS) == "hexes"
    sides = fields.sides(given)
    if len(sides) != 2:
        raise Refusal(f"sides must list two numbers, the columns and the rows, not {len(sides)}.")
    return Grid((sides[0], sides[1], 1), stacks=False, hexes=hexes)


def read_space(grid: Grid, name: str) -> int:
    """A space is its column and row, as in 4,3; or its column's letter and its row, as in d3."""
    lettered = _LETTERED.fullmatch(name.strip().lower())
    return grid.read(f"{ord(lettered[1]) - ord('a') + 1},{lettered[2]}" if lettered else name)


def _ways(field: str, value: Any) -> tuple[str, ...]:
    """Those that are part of another are left out, so that the same game has the same record."""
    ways = layout.WAYS
    given = {fields.choice(f"each of {field}", way, [*ways]) for way in fields.typed(field, value, list, "a list")}
    return tuple(way for way in ways if way in given and not any(ways[way] < ways[other] for other in given))


def _check_parts(rules: GridRules) -> None:
    placing = rules.action == "place"
    covering = rules.capture == "cover"
    faults = (
        (placing and rules.steps, "Pieces that are placed do not step, so there can be no ways to step."),
        (placing and covering, "A piece covers another by stepping onto it, so pieces must step."),
        (covering and not rules.capture_steps, "Covering needs at least one way to step onto an opposing piece."),
        (rules.capture_steps and not covering, "Ways to step onto an opposing piece need captures by covering."),
        (not (placing or rules.steps or covering), "Pieces need at least one way to step."),
        (rules.must_capture and rules.capture == "none", "Moves must capture, but there is no way to capture."),
        (rules.goal == "line" and not rules.line, "That goal needs the length of the line."),
        (rules.goal != "line" and rules.line, "A line's length belongs only to the goal of making a line."),
    )
    for applies, reason in faults:
        if applies:
            raise Refusal(reason)


def _held(rules: GridRules, colour: int) -> set[int]:
    return {space for space, own in rules.placed if own == colour}


def _can_move(rules: GridRules, colour: int) -> bool:
    """At the start. The engine could say, but reading a rule set must not load it."""
    own, theirs = _held(rules, colour), _held(rules, 1 - colour)

    def reached(ways: tuple[str, ...]) -> set[int]:
        return {rules.beside(space, direction) for space in own for direction in rules.ways(ways, colour)}

    def flips(space: int, direction: int) -> bool:
        run = 0
        while (space := rules.beside(space, direction)) in theirs:
            run += 1
        return run > 0 and space in own

    free = (rules.open_spaces if rules.action == "place" else rules.open_spaces & reached(rules.steps)) - own - theirs
    if rules.must_capture:
        free = frozenset(
            each for each in free if rules.capture == "flip" and any(flips(each, d) for d in rules.directions)
        )
    return bool(free or theirs & reached(rules.capture_steps))


def _check_start(rules: GridRules) -> None:
    for colour, name in enumerate(layout.COLOUR_NAMES):
        if rules.action == "step" and not _held(rules, colour):
            raise Refusal(f"Pieces step, so {name} needs at least one on the board at the start.")
        if won := rules.winning(_held(rules, colour), colour):
            raise Refusal(f"The starting pieces already win for {name}, at {rules.grid.name(min(won))}.")
    if not _can_move(rules, BLACK):
        if not _can_move(rules, WHITE):
            raise Refusal(f"Nobody has a first move{' that captures' if rules.must_capture else ''}.")
        if rules.stuck_loses or rules.swap:
            raise Refusal(f"Black has no first move{', and would lose at once' if rules.stuck_loses else ' to swap'}.")


def _check_goal(rules: GridRules) -> None:
    columns, rows, _ = rules.grid.sides
    anywhere = rules.action == "place" and not rules.must_capture
    if rules.goal == "most" and rules.capture == "none":
        raise Refusal("Without captures, no move could change who ends with more pieces.")
    if rules.goal == "last-move" and anywhere:
        raise Refusal("If a piece may go on any empty space, their number alone decides who moves last.")
    if rules.goal == "reach" and anywhere:
        raise Refusal("If a piece may go on any empty space, there is no race to the far row.")
    if rules.goal in ("connect", "reach") and min(rows, columns if rules.goal == "connect" else rows) < 2:
        raise Refusal(f"That goal needs at least two rows{' and two columns' if rules.goal == 'connect' else ''}.")
    if rules.goal in ("most", "last-move"):
        return
    if not (possible := [colour for colour in (BLACK, WHITE) if rules.winning(rules.open_spaces, colour)]):
        raise Refusal(f"A line of {rules.line} does not fit on this board." if rules.line else "Locks bar both goals.")
    if rules.action == "step" and rules.goal != "reach":
        most = [len(rules.placed if rules.capture == "flip" else _held(rules, colour)) for colour in (BLACK, WHITE)]
        if all(most[colour] < (rules.line or (rows, columns)[colour]) for colour in possible):
            raise Refusal(f"Neither colour has enough pieces for a {'line' if rules.line else 'chain'}.")
