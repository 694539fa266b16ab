"""Unrecorded series between Azul's bots: those of the report's tables, and those that measure Master."""

import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from common.intervals import wilson
from games import registry
from games.outcomes import DRAW, LOSE, WIN
from players.policies import catalogue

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


class Entrant(NamedTuple):
    name: str
    policy: "Policy"


class Pairing(NamedTuple):
    player: Entrant
    opponent: Entrant
    reported: float | None = None  # the player's wins in the report, in percent


def entrant(name: str, **options: Any) -> Entrant:
    """Random, or a stock bot by the second half of its name, with some options changed."""
    from players.policies.interface import RandomPolicy

    if name == "Random":
        return Entrant(name, RandomPolicy())
    kind = catalogue.stock()[f"{GAME}-{name}"][0]
    changes = "".join(f" {key}={value}" for key, value in options.items())
    return Entrant(name + changes, catalogue.policy(kind, registry.stock_game(GAME), options))


def report_pairings() -> Iterator[Pairing]:
    yield Pairing(entrant("Naive"), entrant("Random"))
    yield Pairing(entrant("Greedy"), entrant("Naive"), 82.2)
    for until in ("round", "game"):
        for iterations in (80, 200, 400):
            player = entrant("MCTS", iterations=iterations, until=until)
            for name in ("Random", "Naive", "Greedy"):
                yield Pairing(player, entrant(name), _REPORTED_MCTS.get((iterations, until), {}).get(name))
    yield Pairing(entrant("MCTS", rollout="naive-opponent"), entrant("Greedy"), 30)
    for name, percent in _REPORTED_MINIMAX.items():
        yield Pairing(entrant("Minimax"), entrant(name), percent)
    yield Pairing(entrant("Minimax", utility="bonuses"), entrant("Greedy"), 40)


def play_series(pairing: Pairing, matches: int, seed: int, advance: Callable[[int], None]) -> dict[str, Any]:
    """Play a series, and return the player's results. `advance` is called after every few matches."""
    import numpy as np

    from players.policies.runner import load_engine, play
    from tournaments.arithmetic import schedule

    game, policies = registry.stock_game(GAME), [pairing.player.policy, pairing.opponent.policy]
    load_engine(game)
    results, moves, own_seconds, all_seconds, started = [], 0, 0.0, 0.0, time.process_time()
    for first in range(0, matches, STRIDE):
        setups = schedule.series(seed, 2, range(first, min(first + STRIDE, matches)))
        played = play(game, policies, setups, 0)
        for setup, made, outcomes in zip(
            setups, np.split(played.moves, played.ends[1:-1]), played.outcomes, strict=True
        ):
            own = made[made["seat"] == setup.seating.index(0)]
            results.append(outcomes[setup.seating.index(0)])
            moves, own_seconds = moves + len(own), own_seconds + float(own["seconds"].sum())
        all_seconds += float(played.moves["seconds"].sum())
        advance(len(setups))
    # On a busy machine the clock runs on while the process waits, so the clock only shares out the processor's time.
    seconds = min(own_seconds, (time.process_time() - started) * own_seconds / (all_seconds or 1))
    return {
        "player": pairing.player.name,
        "opponent": pairing.opponent.name,
        "wins": results.count(WIN),
        "draws": results.count(DRAW),
        "losses": results.count(LOSE),
        "share": results.count(WIN) / matches,
        "interval": wilson(results.count(WIN), matches),
        "reported": pairing.reported and pairing.reported / 100,
        "seconds_a_move": seconds / moves,
    }
