"""The chart of each seat's chances through a match. Its coordinates are percentages, from the top left."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Any

from tournaments.record.story import Episode
from tournaments.review.analysis.findings import Findings


def chart(found: Findings, told: Sequence[Episode], at: int, names: Sequence[str], below: int) -> dict[str, Any]:
    """It has a point for the start, and one after each player's move. With two seats, one fills the lower part."""
    made = [each for each in told if each.move]
    places = [made[0].start, *(each.end for each in made)]
    width = 100 / len(made)

    def height(place: int, seat: int) -> float:
        return round(100 - 100 * found.chances[place][seat], 2)

    def line(seat: int) -> str:
        return " ".join(f"{step * width:.2f},{height(place, seat)}" for step, place in enumerate(places))

    two = len(names) == 2
    marks = [
        {"x": each.number * width, "y": height(places[each.number], below if two else each.seat), "mark": each.mark}
        for each in found.moves
        if each.mark
    ]
    runs = [[*run] for proved, run in groupby(found.moves, lambda each: each.proved) if proved]
    edges = [0, *((step + 0.5) * width for step in range(len(made))), 100]
    return {
        "area": line(below) if two else None,
        "below": names[below],
        "above": names[1 - below] if two else None,
        "lines": [] if two else [(name, line(seat)) for seat, name in enumerate(names)],
        "marks": marks,
        "proved": [{"x": (run[0].number - 1) * width, "width": len(run) * width} for run in runs],
        "cursor": places.index(at) * width if at in places else 0,
        "targets": [
            {"x": left, "width": right - left, "at": place}
            for (left, right), place in zip(pairwise(edges), places, strict=True)
        ],
    }
