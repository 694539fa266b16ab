"""Unrecorded series between Azul's bots: those of the report's tables, and those that measure Master."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from common.intervals import wilson
from games import registry
from games.outcomes import WIN
from players.policies import catalogue
from tournaments.series.scorecard import Scorecard

if TYPE_CHECKING:
    from players.policies.interface import Policy

GAME = "Azul"
STRIDE = 2  # matches: the same seed from either seat

# The report gave MCTS 200, 500 and 1,000 ms a move, which in its framework came to about these iterations.
_REPORTED_MCTS = {
    (80, "round"): {"Random": 100, "Naive": 42, "Greedy": 12},
    (200, "round"): {"Random": 100, "Naive": 63, "Greedy": 19},
    (400, "round"): {"Random": 100, "Naive": 73, "Greedy": 27},
    (400, "game"): {"Naive": 38},
}
_REPORTED_MINIMAX = {"Random": 100, "Naive": 81, "Greedy": 63, "MCTS": 70}


class Contender(NamedTuple):
    name: str
    policy: "Policy"


class Pairing(NamedTuple):
    player: Contender
    opponent: Contender
    reported: float | None = None  # the player's wins in the report, in percent


def contender(name: str, **options: Any) -> Contender:
    """Random, or a stock bot by the second half of its name, with some options changed."""
    from players.policies.interface import RandomPolicy

    if name == "Random":
        return Contender(name, RandomPolicy())
    kind = catalogue.stock()[f"{GAME}-{name}"][0]
    changes = "".join(f" {key}={value}" for key, value in options.items())
    return Contender(name + changes, catalogue.policy(kind, registry.stock_game(GAME), options))


def report_pairings() -> Iterator[Pairing]:
    yield Pairing(contender("Naive"), contender("Random"))
    yield Pairing(contender("Greedy"), contender("Naive"), 82.2)
    for until in ("round", "game"):
        for iterations in (80, 200, 400):
            player = contender("MCTS", iterations=iterations, until=until)
            for name in ("Random", "Naive", "Greedy"):
                yield Pairing(player, contender(name), _REPORTED_MCTS.get((iterations, until), {}).get(name))
    yield Pairing(contender("MCTS", rollout="naive-opponent"), contender("Greedy"), 30)
    for name, percent in _REPORTED_MINIMAX.items():
        yield Pairing(contender("Minimax"), contender(name), percent)
    yield Pairing(contender("Minimax", utility="bonuses"), contender("Greedy"), 40)


def play_series(pairing: Pairing, matches: int, seed: int, advance: Callable[[int], None]) -> dict[str, Any]:
    """Play a series, and return the player's results. `advance` is called after every few matches."""
    from players.policies.moves import unpack  # these load the engine, which the command's help does not need
    from players.policies.runner import load_engine
    from tournaments.arithmetic import schedule
    from tournaments.series.playing import Series

    game = registry.stock_game(GAME)
    series = Series(game, [pairing.player.policy, pairing.opponent.policy], partial(schedule.plain, seed, 2))
    load_engine(game)
    card = Scorecard()
    moves = 0
    own_seconds = all_seconds = 0.0
    started = time.process_time()
    for first in range(0, matches, STRIDE):
        played = series.play_all(range(first, min(first + STRIDE, matches)))
        for match in played:
            card.add(match.result, match.seat_of(0))
            own = match.seconds_of(0)
            moves += len(own)
            own_seconds += float(own.sum())
            all_seconds += float(unpack(match.result.moves)["seconds"].sum())
        advance(len(played))
    # On a busy machine the clock runs on while the process waits, so the clock only shares out the processor's time.
    seconds = min(own_seconds, (time.process_time() - started) * own_seconds / (all_seconds or 1))
    return {
        "player": pairing.player.name,
        "opponent": pairing.opponent.name,
        **card.counts(),
        "share": card.outcomes[WIN] / matches,  # the report gave wins, rather than a score
        "interval": wilson(card.outcomes[WIN], matches),
        "reported": pairing.reported and pairing.reported / 100,
        "seconds_a_move": seconds / moves,
    }
