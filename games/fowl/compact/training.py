"""Training a compact player a round at a time, so that a job can stop between any two.

Each round plays fresh matches, fits the technique to them, and evaluates the result exactly. The best round is kept.
"""

from importlib import import_module
from typing import NamedTuple

from common.seeds import derive
from games.fowl.bots.evaluator import evaluate
from games.fowl.bots.thinking import compact_parameters, optimal_parameters, strategy_of
from games.fowl.compact.examples import examples
from games.fowl.compact_design import TECHNIQUES, Design
from games.fowl.rules import STANDARD
from games.search import BotParameters

MATCHES = 5_000


class Training(NamedTuple):
    """The state of a training run between two rounds."""

    strengths: tuple[float, ...] = ()  # of each round so far
    best: bytes = b""  # parameters
    latest: bytes = b""
    carried: bytes = b""  # the technique's own


def train_round(design: Design, before: Training) -> Training:
    number = len(before.strengths)
    pupil = design.compact(before.latest) if before.latest else None
    met = examples(design.function, pupil, MATCHES, derive(design.seed, "examples", number))
    latest, carried = import_module(TECHNIQUES[design.technique].module).fit(design, number, met, before.carried)
    strengths = (*before.strengths, strength(compact_parameters(design.compact(latest))))
    return Training(strengths, latest if strengths[-1] == max(strengths) else before.best, latest, carried)


def strength(parameters: BotParameters) -> float:
    """Its exact chance of beating Optimal, averaged over both seats."""
    return evaluate(
        STANDARD, strategy_of(STANDARD, parameters), strategy_of(STANDARD, optimal_parameters(STANDARD))
    ).mean
