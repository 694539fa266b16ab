"""One of each: an AI for every algorithm, raised alike and benchmarked against each other."""

from django.db import transaction

from common.errors import Refusal
from curriculum.study import lessons
from games.models import RuleSet
from players import directory
from players.ai.algorithms import LINEAR, checked_settings
from players.models import RANDOM, Account, Player
from tournaments.models import Set, Tournament
from tournaments.running import lifecycle, planning, round_robins

RANDOM_MATCHES = 500


@transaction.atomic
def one_of_each(
    prefix: str, game: RuleSet, curriculum: Tournament | Player | None, owner: Account | None, seed: int | None = None
) -> tuple[list[Player], Tournament]:
    """The AIs, and their benchmark. It is started, and so has them study first: by default, random matches."""
    curriculum = curriculum or _random_matches(game, owner)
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


def check_teaches(curriculum: Tournament | Player, game: RuleSet) -> None:
    """Refuse a curriculum after which the AIs would be ranked at a game that they had never studied."""
    if isinstance(curriculum, Tournament):
        holds_it = Set.objects.filter(tournament=curriculum, game=game).exists()
    else:
        holds_it = curriculum.lessons.filter(pending=False, parts__game=game).exists()
    if not holds_it:
        raise Refusal(f"{curriculum} has no {game} to study. Choose another, or leave this empty for random matches.")


def _random_matches(game: RuleSet, owner: Account | None) -> Tournament:
    """The game's stock plan, or else a new one like it."""
    name = planning.stock_name(game.name)
    stock = Tournament.find(name)
    if stock and stock.owner_id is None and not stock.archived and stock.sets.filter(game=game).exists():
        return stock
    plan = planning.SetPlan(game, [Player.named(RANDOM)] * game.rules.players, RANDOM_MATCHES)
    return planning.create(Tournament.free_name(name), [plan], owner)
