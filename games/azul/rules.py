"""Azul's rule set. There is one, the standard game for two."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from common.errors import Refusal
from common.names import quoted
from games.azul.layout import COLOUR_BONUS, COLUMN_BONUS, FLOOR_COSTS, MAX_ROUNDS, ROW_BONUS
from games.interface import Rules


@dataclass(frozen=True)
class AzulRules(Rules):
    family = "azul"
    players: int = 2
    draw_offers: bool = False
    clock: int = 120

    @property
    def winners(self) -> int:
        return 1

    @property
    def rollout_work(self) -> int:
        """With its share of the deals and the scoring."""
        return 3 * self.move_work

    @property
    def alert_work(self) -> int:
        return 2 * self.move_work

    def record(self) -> dict[str, Any]:
        return {}

    def summary(self) -> str:
        return "draft tiles, fill lines, tile a wall"

    def words(self) -> list[str]:
        return [
            "Each round, five factories get four tiles each from a bag of 100, in five colours. "
            "An empty bag is refilled from the lid, where used tiles go.",
            "Two players in turn take all tiles of one colour from a factory, whose other tiles go to the centre, "
            "or from the centre.",
            "The tiles go to one pattern line or to the floor, and so do any that the line cannot hold. "
            "A line holds one colour, and not one that its wall row already has.",
            "The first to take from the centre puts the marker on their floor, and starts the next round.",
            "When no tile is left to take, each full line, from the top, puts one tile on the wall. It scores the "
            "length of the run across and of the run down that it joins, or 1 if it stands alone.",
            f"The floor's spaces cost {', '.join(map(str, FLOOR_COSTS))}. A score never falls below 0.",
            f"The game ends after a round that completes a wall row, or after round {MAX_ROUNDS}. Then a row earns "
            f"{ROW_BONUS}, a column {COLUMN_BONUS}, and all five of a colour {COLOUR_BONUS}.",
            "The higher score wins. A tie goes to the player with more complete rows, and failing that is a draw.",
        ]


def read_rules(record: Mapping[str, Any]) -> AzulRules:
    for field in record:
        raise Refusal(f"Azul has only its standard rules, so {quoted(str(field))} cannot be set.")
    return AzulRules()
