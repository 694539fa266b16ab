"""How an AI's settings differ from the average AI's."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from players.ai.algorithms import all_sliders
from players.models import Player


class Bar(NamedTuple):
    ai: Player
    value: float
    deviations: float  # from the average AI that has this setting


def profile(ais: Sequence[Player]) -> dict[str, tuple[float, list[Bar]]]:
    """By setting: its average, and a bar for each of these AIs that has it."""
    population = defaultdict(list)
    for sliders in Player.objects.filter(type=Player.Type.AI).values_list("sliders", flat=True):
        for key, value in ({"lookahead": 0} | sliders).items():  # an AI from an earlier release has no such key
            population[key].append(value)
    found = {}
    for key in all_sliders():
        if having := [ai for ai in ais if key in ai.settings.sliders]:
            values = population[key]
            mean = math.fsum(values) / len(values)
            spread = math.sqrt(math.fsum((value - mean) ** 2 for value in values) / len(values))
            scale = 0 if min(values) == max(values) else 1 / spread
            found[key] = mean, [Bar(ai, own := ai.settings.sliders[key], (own - mean) * scale) for ai in having]
    return found
