"""The players that the lab has to show: the stock compact ones, and its own."""

from typing import NamedTuple

from django.db.models import Max, QuerySet

from curriculum.lab.models import Experiment
from games.fowl.compact.stock import STOCK_COMPACTS
from games.fowl.compact_design import TECHNIQUES, Design
from players import directory
from players.models import Player


class LabPlayer(NamedTuple):
    player: Player
    design: Design | None  # None for a softmax player
    size: int | None
    strength: float
    strengths: list[float]  # by round, if it was trained here

    @property
    def method(self) -> str:
        if self.design:
            return method_name(self.design.technique, self.design.function)
        return f"Softmax at {self.player.sliders['temperature']:g}"


def method_name(technique: str, function: str) -> str:
    return f"{TECHNIQUES[technique].label}, {function}"


def unpacked(experiment: Experiment) -> LabPlayer:
    assert experiment.player and experiment.strength is not None, "it must have finished"
    return LabPlayer(experiment.player, experiment.design, experiment.size, experiment.strength, experiment.strengths)


def finished() -> QuerySet[Experiment]:
    return Experiment.objects.exclude(player=None).select_related("player").order_by("-pk")


def stock() -> list[LabPlayer]:
    return [
        LabPlayer(player, each.design, len(each.compact.parameters), each.strength, [])
        for name, each in STOCK_COMPACTS.items()
        if (player := directory.stock_bot(name))
    ]


def of_player(player: Player) -> LabPlayer | None:
    if experiment := finished().filter(player=player).first():
        return unpacked(experiment)
    return next((result for result in stock() if result.player == player), None)


def best_by_size() -> dict[tuple[str, str], list[tuple[int, float]]]:
    """For each technique and function, the players that no smaller one is as strong as: their sizes and strengths."""
    made = Experiment.objects.exclude(size=None).values_list("technique", "function", "size").annotate(Max("strength"))
    stocked = [
        (each.design.technique, each.design.function, len(each.compact.parameters), each.strength)
        for each in STOCK_COMPACTS.values()
    ]
    best: dict[tuple[str, str], list[tuple[int, float]]] = {}
    for technique, function, size, strength in sorted([*stocked, *made], key=lambda row: (*row[:3], -row[3])):
        smaller = best.setdefault((technique, function), [])
        if size and (not smaller or strength > smaller[-1][1]):
            smaller.append((size, strength))
    return best
