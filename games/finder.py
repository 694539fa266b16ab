"""Find the rule set that a record names or describes."""

import json
from collections.abc import Mapping
from typing import Any

from common.errors import Refusal
from games import registry
from games.models import RuleSet, digest_of
from games.records.record import Described

_INCIDENTAL = ("clock", "draw_offers")  # fields that make no move legal or illegal


class GameFinder:
    """Looks each game up once. `chosen` is the game that the user gave, for records that do not name theirs.

    With `drafts`, a game that a record describes and the site lacks is given as a rule set that is not saved.
    """

    def __init__(self, chosen: RuleSet | None = None, drafts: bool = False) -> None:
        self._chosen = chosen
        self._drafts = drafts
        self._known: dict[str | tuple[str, tuple[int, ...]], RuleSet | str] = {}  # the game, or why there is none

    def find(self, game: str | Described) -> RuleSet:
        key = game if isinstance(game, str) else (game.words, game.sides)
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
        rules = registry.read_rules(game.family, game.rules)
        wanted = json.loads(json.dumps(rules.record()))
        for pk, record in RuleSet.objects.filter(family=game.family).order_by("pk").values_list("pk", "record"):
            if _allows(record, wanted):
                return RuleSet.objects.get(pk=pk)
        if not self._drafts:
            raise Refusal(f"No game here is {game.words}. Import the file again, and let it make the missing games.")
        return RuleSet(name=game.name, family=game.family, record=wanted, digest=digest_of(game.family, rules))


def _allows(record: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    """Whether a stored rule set is the wanted one. A match without a swap is also one of the game that has swaps."""
    ignored = _INCIDENTAL if wanted.get("swap") else (*_INCIDENTAL, "swap")
    return all(record.get(key) == value for key, value in wanted.items() if key not in ignored)
