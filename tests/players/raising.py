"""Raising an AI without a database."""

from players.ai import context, examples
from players.ai.labels import label
from players.ai.training import Training
from players.policies.interface import RandomPolicy
from players.policies.runner import MatchSetup, play

NOON = 1_800_000_000


def random_matches(game, count, time=NOON):
    setups = [MatchSetup((0, 1), [context.draw_impulses(i, 0), 4 * (i % 8)], i, 0, 0) for i in range(count)]
    played = play(game, [RandomPolicy(), RandomPolicy()], setups, time)
    return [
        examples.Studied(played.moves["move"][start:end], setup.contexts, [*map(label, outcomes)], time)
        for setup, start, end, outcomes in zip(setups, played.ends, played.ends[1:], played.outcomes, strict=False)
    ]


def teach(game, settings, matches, learner=None):
    learner = learner or Training(game, settings)
    for chunk in examples.chunks(game, matches):
        learner.study(chunk, 0)
    return learner
