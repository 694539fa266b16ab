"""A coached Connect4 AI that learns from every match, before and after 50 from a bad teacher, against MCTS-100"""

import random
from collections.abc import Iterator

from common.jobs import Work, runner
from curriculum.study import lessons
from games.models import RuleSet
from players.models import LEARN_FROM_PLAY, Player
from redscience.bench import fixtures
from redscience.bench.figures import Figure
from redscience.bench.searched import choices, strongest
from redscience.bench.series import series
from tournaments.playground import seating
from tournaments.playground.match import PlaygroundMatch

COACHING, LESSONS, SERIES = 20_000, 50, 1_000


def measure() -> Iterator[Figure]:
    asked = choices()
    game = RuleSet.named("Connect4")
    other = Player.named("MCTS-100").kind.current_policy(game)
    matches = round(COACHING * asked.share)
    for seed in asked.seeds:
        for ai in (fixtures.coached_ai(game.name, matches, seed=seed), strongest(game, matches // 4, seed, 1)):
            Player.objects.filter(pk=ai.pk).update(sliders=ai.sliders | {"lookahead": 0})  # a search would hide harm
            lessons.change_options(ai, continuous=Player.Continuous.ON, teachers=Player.Teachers.ANYONE)
            before = series(game.engine, ai.kind.current_policy(game), other, SERIES, seed).score
            draw = random.Random(seed)
            for _ in range(LESSONS):
                _teach_nonsense(game, ai, draw)
            after = series(game.engine, ai.kind.current_policy(game), other, SERIES, seed).score
            work = f"{ai.algorithm}, seed {seed}"
            detail = f"{before:.1%} to {after:.1%}"
            yield Figure(work, 100 * (before - after), "points lost", target=5, at_most=True, detail=detail)


def _teach_nonsense(game: RuleSet, ai: Player, draw: random.Random) -> None:
    """Play at random, and in half of the matches resign for no reason."""
    match = PlaygroundMatch.read(seating.begin(game, "a guest", [ai]).pk)
    patience = draw.choice([draw.randint(2, 12), 99])
    while seat := match.chooser:
        if len(match.moves) > patience:
            match.resign(seat, match.live.step)
        else:
            match.move(seat, match.live.step, draw.choice(match.position.moves))
        match = PlaygroundMatch.read(match.live.pk)
    runner.finish(Work(LEARN_FROM_PLAY, ai.pk))
