"""The line games' own bot."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from games.interface import BotKind, Game, Rules
from games.line.rules import LineRules

if TYPE_CHECKING:
    from games.search import BotParameters


def _parameters(game: Game, _: Mapping[str, Any]) -> "BotParameters":
    from games.line.bots.perfect import parameters_for  # loads Numba, which listing the bots does not need

    assert isinstance(game.rules, LineRules)
    return parameters_for(game.rules, game.tables, game.first_state, game.max_legal)


def _unfit(rules: Rules) -> str | None:
    if not isinstance(rules, LineRules):
        return "it plays only line games"
    if rules.players != 2 or rules.stalemate in ("all-win", "all-lose"):
        return "it plays only games for two, in which one's win is the other's loss"
    return rules.why_not_walkable()


KINDS = {"perfect": BotKind("Plays by the solved game", _parameters, _unfit, exact=True)}
BOTS: dict[str, tuple[str, Mapping[str, Any]]] = {"Perfect": ("perfect", {})}
