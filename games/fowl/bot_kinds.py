"""The kinds of bot that play Fowl Play, and the stock ones. Listing them loads neither NumPy nor Numba."""

import functools
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, cast

from games.fowl.compact_design import Compact
from games.fowl.rules import STANDARD, FowlRules
from games.interface import BotKind, Game, Option, Rules

if TYPE_CHECKING:
    from games.search import BotParameters

OPTIMAL, SOFTMAX, MAX_SCORE, COMPACT = "fowl-optimal", "fowl-softmax", "fowl-max-score", "fowl-compact"
TEMPERATURE = Option(
    "Temperature", 0.01, "A move that costs this much of the chance of winning is made about 1 time in 4.", 0, 10
)


def _optimal(game: Game, options: Mapping[str, Any]) -> "BotParameters":
    from games.fowl.bots.thinking import optimal_parameters

    return optimal_parameters(cast(FowlRules, game.rules), options.get("temperature", 0.0))


def _max_score(game: Game, options: Mapping[str, Any]) -> "BotParameters":
    from games.fowl.bots.thinking import max_score_parameters

    return max_score_parameters()


def _compact(game: Game, options: Mapping[str, Any]) -> "BotParameters":
    from games.fowl.bots.thinking import compact_parameters

    return compact_parameters(Compact.read(options))


def _unfit(rules: Rules) -> str | None:
    return None if isinstance(rules, FowlRules) else "it plays only Fowl Play"


def _unfit_for_compact(rules: Rules) -> str | None:
    if isinstance(rules, FowlRules) and rules.turn_starts != STANDARD.turn_starts:
        return f"it was made for a goal of {STANDARD.goal}, {STANDARD.chickens} chickens and {STANDARD.wolves} wolves"
    return _unfit(rules)


KINDS = {
    OPTIMAL: BotKind("Exact Fowl Play", _optimal, _unfit, exact=True),
    SOFTMAX: BotKind(
        "Softmax over exact Fowl Play", _optimal, _unfit, {"temperature": TEMPERATURE}, exact=True, samples=True
    ),
    MAX_SCORE: BotKind("Most points a turn", _max_score, _unfit),
    COMPACT: BotKind("Compact Fowl Play", _compact, _unfit_for_compact),
}
StockBot = tuple[str, Mapping[str, Any]]


class _StockBots(Mapping[str, StockBot]):
    """The trained ones are read only when the bots are listed, since a contest's entry has the rules without them."""

    @functools.cached_property
    def _by_name(self) -> dict[str, StockBot]:
        from games.fowl.compact.stock import STOCK_COMPACTS

        return {
            "Optimal": (OPTIMAL, {}),
            "Optimal-Easy": (SOFTMAX, {"temperature": 0.0293}),
            "Optimal-Medium": (SOFTMAX, {"temperature": 0.0167}),
            "Optimal-Hard": (SOFTMAX, {"temperature": 0.0071}),
            "MaxScore": (MAX_SCORE, {}),
            **{name: (COMPACT, each.compact.options()) for name, each in STOCK_COMPACTS.items()},
        }

    def __getitem__(self, name: str) -> StockBot:
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)


BOTS = _StockBots()
