"""Find the rule set that a record names or describes."""

import json
from collections.abc import Mapping
from typing import Any

from common.errors import Refusal
from games import registry
from games.models import RuleSet
from games.records.record import Described

_INCIDENTAL = ("clock", "draw_offers")  # fields that make no move legal or illegal


class GameFinder:
    """Looks each game up once. `chosen` is the game that the user gave, for records that do not name theirs."""

    def __init__(self, chosen: RuleSet | None = None) -> None:
        self._chosen = chosen
        self._known: dict[tuple[bool, str], RuleSet | str] = {}  # the game, or why there is none

    def find(self, game: str | Described) -> RuleSet:
        key = (True, game) if isinstance(game, str) else (False, game.words)
        if key not in self._known:
            try:
                self._known[key] = RuleSet.named(game) if isinstance(game, str) else self._like(game)
            except Refusal as refusal:
                self._known[key] = str(refusal)
        if isinstance(found := self._known[key], str):
            raise Refusal(found)
        return found

    def _like(self, game: Described) -> RuleSet:
        if self._chosen:
            sides = [side for side in self._chosen.record.get("sides", ()) if side > 1]
            if game.sides and sides != [side for side in game.sides if side > 1]:
                raise Refusal(f"The record is of {game.words}, which is not the board of {self._chosen}.")
            return self._chosen
        if not game.family:
            raise Refusal(f"It is not known which game {game.words} is. Name the game.")
        wanted = json.loads(json.dumps(registry.read_rules(game.family, game.rules).record()))
        for pk, record in RuleSet.objects.filter(family=game.family).order_by("pk").values_list("pk", "record"):
            if _allows(record, wanted):
                return RuleSet.objects.get(pk=pk)
        raise Refusal(f"No game here is {game.words}. Make it in the game factory, or name the game.")


def _allows(record: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    """Whether a stored rule set is the wanted one. A match without a swap is also one of the game that has swaps."""
    ignored = _INCIDENTAL if wanted.get("swap") else (*_INCIDENTAL, "swap")
    return all(record.get(key) == value for key, value in wanted.items() if key not in ignored)
