"""How far the default algorithm's chances are from the truth, in fresh matches of the kind that it studied"""

from collections.abc import Iterator, Sequence

import numpy as np

from games.interface import Game
from games.registry import stock_game
from players.ai import examples, labels, training
from players.ai.algorithms import checked_settings
from players.ai.scorer import Scorer
from players.policies.interface import RandomPolicy
from players.policies.runner import MatchSetup, play
from redscience.bench.figures import Figure

GAMES, LESSONS, SEEDS = ("Connect4", "Hex7", "3on5sq"), (500, 5_000), (1, 2, 3)
FRESH_MATCHES, BANDS, FEWEST_MOVES = 3_000, 5, 500


def measure() -> Iterator[Figure]:
    for game in GAMES:
        fresh = _random_matches(stock_game(game), FRESH_MATCHES, 0)
        for matches in LESSONS:
            errors = [_largest_error(stock_game(game), matches, seed, fresh) for seed in SEEDS]
            detail = "by seed: " + ", ".join(f"{error:.1f}" for error in errors)
            work = f"{game}, after {matches:,} matches: the worst band"
            yield Figure(work, max(errors), "points", target=5, at_most=True, detail=detail)


def calibration_bands(scorer: Scorer, game: Game, fresh: Sequence[examples.Studied]) -> list[tuple[float, float, int]]:
    """For each band of the chance to win that has enough moves: what was stated, what happened, and the moves."""
    moves = examples.joined([*examples.chunks(game, fresh)])
    stated = training.judge(scorer, examples.features(game, moves), 0)[1][:, labels.WIN]
    won = moves.results == labels.WIN
    band_of = np.minimum(stated * BANDS, BANDS - 1).astype(int)
    bands = [band_of == band for band in range(BANDS)]
    return [(stated[band].mean(), won[band].mean(), band.sum()) for band in bands if band.sum() >= FEWEST_MOVES]


def _largest_error(game: Game, matches: int, seed: int, fresh: Sequence[examples.Studied]) -> float:
    learner = training.Training(game, checked_settings())
    for chunk in examples.chunks(game, _random_matches(game, matches, seed)):
        learner.study(chunk, seed)
    learner.calibrate()
    return 100 * max(abs(stated - happened) for stated, happened, _ in calibration_bands(learner.scorer(), game, fresh))


def _random_matches(game: Game, count: int, seed: int) -> list[examples.Studied]:
    setups = [MatchSetup((0, 0), [0, 0], seed * 10**6 + number, 0, 0) for number in range(count)]
    played = play(game, [RandomPolicy()], setups, 0)
    return [
        examples.Studied(played.moves["move"][start:end], [0, 0], [*map(labels.label, outcomes)], 0)
        for start, end, outcomes in zip(played.ends, played.ends[1:], played.outcomes, strict=False)
    ]
