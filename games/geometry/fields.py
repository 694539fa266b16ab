"""Reading the fields that the records of board games have in common. A wrong value is refused by the field's name."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from common.errors import Refusal
from common.names import name_key, quoted, unknown
from games.geometry.spaces import MAX_SIDE, Grid


def with_defaults(record: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    for field in record.keys() - defaults.keys():
        raise unknown("rule", str(field), defaults)
    return {**defaults, **record}


def typed(field: str, value: Any, kind: type, wanted: str) -> Any:
    if type(value) is not kind:
        raise Refusal(f"{field} must be {wanted}, not {quoted(str(value))}.")
    return value


def flag(field: str, value: Any) -> bool:
    return typed(field, value, bool, "true or false")


def number(field: str, value: Any, low: int, high: int) -> int:
    if type(value) not in (int, float) or value not in range(low, high + 1):
        raise Refusal(f"{field} must be a whole number from {low} to {high}, not {quoted(str(value))}.")
    return int(value)


def choice(field: str, value: Any, choices: Sequence[str]) -> str:
    if name_key(str(value)) not in choices:
        raise Refusal(f"{field} must be one of {', '.join(choices)}; not {quoted(str(value))}.")
    return name_key(str(value))


def sides(given: Mapping[str, Any]) -> list[int]:
    return [number("a side", side, 1, MAX_SIDE) for side in typed("sides", given["sides"], list, "a list")]


def clock(given: Mapping[str, Any]) -> int:
    return number("clock", given["clock"], 3, 300)


def start(
    given: Mapping[str, Any], grid: Grid, read: Callable[[str], int], colours: Sequence[str]
) -> tuple[set[int], dict[int, int]]:
    """The locked spaces, and the colour on each space that starts with a piece. `read` finds a space by its name."""
    locked = {read(str(name)) for name in typed("locked", given["locked"], list, "a list of spaces")}
    placed = {
        read(str(name)): colours.index(choice("a placed piece", colour, colours))
        for name, colour in typed("placed", given["placed"], dict, "a colour for each of some spaces").items()
    }
    for space in sorted(locked & placed.keys()):
        raise Refusal(f"{grid.name(space)} is locked, so no piece can start there.")
    return locked, placed
