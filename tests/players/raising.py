"""Raising an AI without a database."""

from players.ai import context, examples
from players.ai.labels import label
from players.ai.learner import Learner
from players.ai.policy import Policy
from players.play import Hand, play

NOON = 1_800_000_000


def random_matches(game, count, time=NOON):
    hands = [Hand((0, 1), [context.draw_impulses(i, 0), 4 * (i % 8)], i, 0, 0) for i in range(count)]
    played = play(game, [Policy(), Policy()], hands, time)
    return [
        examples.Studied(played.moves["move"][start:end], hand.contexts, [*map(label, outcomes)], time)
        for hand, start, end, outcomes in zip(hands, played.ends, played.ends[1:], played.outcomes, strict=False)
    ]


def teach(game, settings, matches, learner=None):
    learner = learner or Learner(game, settings)
    for chunk in examples.chunks(game, matches):
        learner.study(chunk, 0)
    return learner
