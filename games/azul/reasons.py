"""Azul's features in a player's words."""

from collections.abc import Iterator, Mapping

from common.wording import counted
from games.azul import features as f
from games.interface import Reason


def reasons(features: Mapping[int, float]) -> Iterator[Reason]:
    for base, who, whose in ((0, "the mover", "the mover's"), (f.SIDE_SIZE, "the opponent", "the opponent's")):
        own = {index - base: value for index, value in features.items() if 0 <= index - base < f.SIDE_SIZE}
        gain, penalty, prizes = (_points(own.get(index, 0)) for index in (f.GAIN, f.PENALTY, f.PRIZES))
        missing = round(own.get(f.MISSING, 0) / f.TILE)
        groups = (
            ([f.GAIN], f"gives {who} {gain} on the wall this round"),
            ([f.PENALTY], f"leaves {who} losing {penalty} on the floor"),
            ([f.LINE_TILES, f.MISSING, *range(f.LINE, f.COLUMN)], f"leaves {whose} pattern lines {missing} short"),
            ([f.PRIZES], f"leaves {whose} unfinished lines worth {prizes}"),
            ([f.STARTS], f"lets {who} start the next round"),
            ([f.TOGETHER, *range(f.COLUMN, f.COLOUR)], f"leaves {whose} wall this near to whole columns"),
            (range(f.COLOUR, f.ROW), f"leaves {whose} wall this near to whole colours"),
            (range(f.ROW, f.SIDE_SIZE), f"leaves {whose} wall this near to whole rows"),
        )
        for indices, words in groups:
            if present := [base + index for index in indices if own.get(index)]:
                yield Reason(words, present, topic=f"{who} {indices[0]}")
    if lead := [index for index in features if f.AHEAD <= index < f.LEFT]:
        way = "ahead" if f.AHEAD + 1 in features else "behind"
        yield Reason(
            f"would put the mover {_points(features[lead[0]])} {way} if the round ended now", lead, topic="lead"
        )
    for index in (index for index in features if index >= f.LEFT):
        yield Reason(f"leaves this many tiles to take: {index - f.LEFT}", [index], topic="left")


def _points(value: float) -> str:
    return counted(round(value / f.POINT), "point")
