"""Work for the engine, which `bench --only earlier` times in two checkouts: `python -P workloads.py [GAME…]`.

It prints the names of its workloads. Then it does each one that it reads, and prints the processor time. It runs on the
other checkout's code as well, so it uses only names that both have.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

from games.interface import Game
from games.playouts import play_at_random
from games.position import Position
from games.registry import stock_game
from players.ai import examples, labels
from players.ai.algorithms import checked_settings
from players.ai.training import Training
from players.policies import catalogue
from players.policies.ai import AiPolicy
from players.policies.interface import Policy, RandomPolicy
from players.policies.runner import MatchSetup, play

# For each game: playouts, a search's simulations, its matches, and an AI's matches.
SIZES = {
    "Tic-Tac-Toe": (400_000, 1_000, 60, 3_000),
    "Connect4": (200_000, 500, 8, 600),
    "5on15sq": (15_000, 40, 3, 20),
    "Reversi": (8_000, 30, 3, 50),
    "Hex7": (40_000, 100, 3, 50),
    "FowlPlay": (20_000, 50, 3, 300),
    "Azul": (2_000, 30, 3, 50),
}
LEAST_SECONDS = 0.2  # a workload is repeated for this long, and its mean is taken
LESSON_MATCHES, LOOKAHEAD, STEPPED_MATCHES = 100, 100, 300


def _setups(count: int) -> list[MatchSetup]:
    return [MatchSetup((0, 0), [0, 0], seed, seed, 2) for seed in range(count)]


def _matches(game: Game, policy: Policy, count: int) -> Callable[[], object]:
    return partial(play, game, [policy], _setups(count), 0)


def _lesson(game: Game, algorithm: str) -> Training:
    played = play(game, [RandomPolicy()], _setups(LESSON_MATCHES), 0)
    matches = [
        examples.Studied(played.moves["move"][start:end], [0, 0], [*map(labels.label, outcomes)], 0)
        for start, end, outcomes in zip(played.ends, played.ends[1:], played.outcomes, strict=False)
    ]
    training = Training(game, checked_settings(algorithm))
    for chunk in examples.chunks(game, matches):
        training.study(chunk, 0)
    return training


def _step_through(game: Game) -> None:
    for _ in range(STEPPED_MATCHES):
        position = Position.start(game)
        while not position.over and position.mover is not None:
            position = position.play(position.moves[0])


def _workloads(name: str) -> Iterator[tuple[str, Callable[[], object]]]:
    game = stock_game(name)
    playouts, simulations, searched, scored = SIZES[name]
    yield "playouts", partial(play_at_random, game, playouts, 1)
    yield "positions from Python", partial(_step_through, game)
    for kind in ("mcts", "rave"):
        yield kind.upper(), _matches(game, catalogue.policy(kind, game, {"simulations": simulations}), searched)
    for algorithm in ("logistic-regression", "neural-network"):
        yield f"a lesson of {algorithm}", partial(_lesson, game, algorithm)
        training = _lesson(game, algorithm)
        training.calibrate()
        yield f"moves of {algorithm}", _matches(game, AiPolicy(training.scorer()), scored)
        yield f"lookahead of {algorithm}", _matches(game, AiPolicy(training.scorer(), LOOKAHEAD), scored // 50 + 1)


def _seconds_for(work: Callable[[], object]) -> float:
    started = time.thread_time()
    runs = 0
    while (seconds := time.thread_time() - started) < LEAST_SECONDS:
        work()
        runs += 1
    return seconds / runs


def main(names: list[str]) -> None:
    workloads = {f"{name}, {what}": work for name in names for what, work in _workloads(name)}
    for work in workloads.values():
        work()
    print(json.dumps([*workloads]), flush=True)
    for line in sys.stdin:
        print(_seconds_for(workloads[line.strip()]), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or [*SIZES])
