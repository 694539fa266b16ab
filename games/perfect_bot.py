"""The bot that plays by a game's solution, at the games whose family can find one."""

import pkgutil
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from games.interface import BotKind, Game

if TYPE_CHECKING:
    from games.search import BotParameters


def _parameters(game: Game, _: Mapping[str, Any]) -> "BotParameters":
    return pkgutil.resolve_name(game.solver)(game)


NAME = "Perfect"
KINDS = {
    "perfect": BotKind("Plays by the solved game", _parameters, lambda rules: rules.why_not_solvable(), exact=True)
}
BOTS: dict[str, tuple[str, Mapping[str, Any]]] = {NAME: ("perfect", {})}
