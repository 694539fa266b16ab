"""Azul's kinds of bot, with the options that a trainer may set, and its stock bots."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from games.azul.layout import MAX_LEGAL, MAX_NODES, MAX_TURNS, ROLLOUTS
from games.azul.rules import AzulRules
from games.interface import BotKind, Game, Option, Rules

if TYPE_CHECKING:
    from games.search import BotParameters

MAX_ITERATIONS = 200_000
UTILITIES = ("score", "bonuses", "learned")
LEARNING_MATCHES, LEARNING_NODES, LEARNING_SEED = 30_000, 1_000, 1  # what Master's weights were learned with


def _kind(label: str, builder: str, **options: Option) -> BotKind:
    def parameters(game: Game, chosen: Mapping[str, Any]) -> "BotParameters":
        from games.azul.bots import bot_parameters  # loads Numba, which listing the bots does not need

        build: Callable[..., BotParameters] = getattr(bot_parameters, builder)
        return build(**chosen)

    return BotKind(label, parameters, _unfit, options, samples="iterations" in options)


def _unfit(rules: Rules) -> str | None:
    return None if isinstance(rules, AzulRules) else "it plays only Azul"


def _time_limit(replaced: str) -> Option:
    hint = f"If not 0, it thinks this long for a move, whatever the {replaced}. A seed then no longer repeats a match."
    return Option("Time limit in ms", 0, hint, 0, 2_000)


def _width(default: int) -> Option:
    return Option("Width", default, f"How many of the best-looking moves it tries; {MAX_LEGAL} is all.", 1, MAX_LEGAL)


def _utility(default: str) -> Option:
    hint = (
        "How it values a position. Score: the lead if the round ended now. Bonuses: that, and a share of the end-game "
        "bonuses. Learned: the weights that TD-leaf found."
    )
    return Option("Utility", default, hint, choices=UTILITIES)


KINDS = {
    "azul-naive": _kind("Naive", "naive"),
    "azul-greedy": _kind("Greedy", "greedy"),
    "azul-mcts": _kind(
        "UCT within the round",
        "mcts",
        iterations=Option("Iterations", 400, "Rollouts for each move.", 1, MAX_ITERATIONS),
        rollout=Option("Rollout", "random", "Who plays a rollout's moves: chance, or Naive.", choices=ROLLOUTS),
        until=Option("Rollouts end with the", "round", "Longer rollouts see more luck.", choices=("round", "game")),
        milliseconds=_time_limit("iterations"),
    ),
    "azul-minimax": _kind(
        "Alpha-beta",
        "minimax",
        depth=Option("Depth", 4, "How many moves it looks ahead, within the round.", 1, MAX_TURNS),
        width=_width(5),
        utility=_utility("score"),
        milliseconds=_time_limit("depth"),
    ),
    "azul-master": _kind(
        "Deepening alpha-beta",
        "master",
        nodes=Option("Nodes", 2_000_000, "How many positions it may value for each move.", 100, MAX_NODES),
        width=_width(MAX_LEGAL),
        utility=_utility("learned"),
        milliseconds=_time_limit("nodes"),
    ),
}

STOCK: dict[str, tuple[str, Mapping[str, Any]]] = {
    f"Azul-{name}": (f"azul-{name.lower()}", {}) for name in ("Naive", "Greedy", "MCTS", "Minimax", "Master")
}
