"""One of each: an AI for every algorithm, raised alike and benchmarked against each other."""

from django.db import transaction

from curriculum.study import lessons
from games.models import RuleSet
from players import directory
from players.ai.algorithms import LINEAR, checked_settings
from players.models import RANDOM, Account, Player
from tournaments.models import Tournament
from tournaments.running import lifecycle, round_robins


@transaction.atomic
def one_of_each(
    prefix: str, game: RuleSet, curriculum: Tournament | Player, owner: Account | None, seed: int | None = None
) -> tuple[list[Player], Tournament]:
    """The AIs, and their benchmark. It is started, and so has them study first."""
    shared = isinstance(curriculum, Tournament) or curriculum.shared
    ais = [directory.create_ai(f"{prefix}-{key}", checked_settings(key), owner, shared=shared) for key in LINEAR]
    for ai in ais:
        if isinstance(curriculum, Tournament):
            lessons.add(ai, [curriculum], seed=seed)
        else:
            lessons.add(ai, curricula=[curriculum], seed=seed, by=owner)
    benchmark = round_robins.create_benchmark(game, [*ais, Player.named(RANDOM)], owner, f"{prefix} at {game}")
    lifecycle.start(benchmark, seed, by=owner)
    return ais, benchmark
