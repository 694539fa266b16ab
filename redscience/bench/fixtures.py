"""Players and tournaments to measure, made as the commands make them."""

from typing import Any

from common.jobs import runner
from curriculum.study import coaching, lessons
from games.models import RuleSet
from players import directory
from players.ai.algorithms import DEFAULT_ALGORITHM, checked_settings
from players.models import RANDOM, Player
from tournaments.models import Tournament
from tournaments.record.results import results
from tournaments.running import lifecycle, planning


def plan(game: str, players: list[Player], matches: int, opening: int = 0) -> Tournament:
    sets = [planning.SetPlan(RuleSet.named(game), players, matches, opening)]
    return planning.create(Tournament.free_name("Measured"), sets)


def run(game: str, players: list[Player], matches: int, opening: int = 0) -> dict[str, Any]:
    tournament = plan(game, players, matches, opening)
    lifecycle.start(tournament, seed=tournament.pk)
    runner.finish(tournament.work)
    return results(tournament)


def new_ai(algorithm: str = DEFAULT_ALGORITHM) -> Player:
    return directory.create_ai(Player.free_name("AI", "-"), checked_settings(algorithm))


def raised_ai(game: str, algorithm: str = DEFAULT_ALGORITHM, seed: int = 0) -> Player:
    """An AI that has studied 500 random matches."""
    ai = new_ai(algorithm)
    lessons.add(ai, [plan(game, [Player.named(RANDOM)] * 2, 500)], seed=seed)
    lessons.study(ai)
    runner.finish(directory.study_work(ai))
    return ai


def coached_ai(game: str, matches: int, algorithm: str = DEFAULT_ALGORITHM, seed: int = 0) -> Player:
    ai = new_ai(algorithm)
    coaching.begin(ai, RuleSet.named(game), matches, seed)
    runner.finish(directory.study_work(ai))
    return ai
