"""Making and changing tournament plans."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import ProtectedError

from common import jobs
from common.errors import Refusal
from common.names import checked_title
from games.models import RuleSet
from games.outcomes import OUTCOME_NAMES
from players import directory
from players.models import RANDOM, Account, Player
from players.policies import forfeits
from tournaments.models import Entrant, Set, Tournament
from tournaments.models.plans import TOURNAMENT
from tournaments.series.limits import MAX_MATCHES, MAX_OPENING

MAX_SETS = 1_000
STOCK_GAMES = ("Tic-Tac-Toe", "3on15line", "3on5sq", "3P-Notakto", "3P-Misere-Notakto")


@dataclass(frozen=True)
class SetPlan:
    game: RuleSet
    players: Sequence[Player]
    matches: int
    opening: int = 0
    move_time: float = forfeits.MOVE_TIME
    practice: bool = False

    def __post_init__(self) -> None:
        self.game.check_players(len(self.players))
        for player in self.players:
            directory.check_bot(player)
            directory.check_plays(player, self.game)
        if not 1 <= self.matches <= MAX_MATCHES:
            raise Refusal(f"The number of matches must be from 1 to {MAX_MATCHES:,}, not {self.matches}.")
        self.check_move_time(forfeits.MOST_MOVE_TIME)
        if not 0 <= self.opening <= MAX_OPENING:
            raise Refusal(f"The opening must be from 0 to {MAX_OPENING} moves, not {self.opening}.")

    def check_move_time(self, most: float) -> None:
        """With a remote player it may be far more."""
        has_remote = any(player.is_remote for player in self.players)
        forfeits.checked_move_time(self.move_time, forfeits.MOST_REMOTE_MOVE_TIME if has_remote else most)


class Names:
    """Makes sets from the names of games and players, and looks each name up once."""

    def __init__(self) -> None:
        self.game = functools.cache(RuleSet.named)
        self.player = functools.cache(Player.named)

    def set_plan(
        self, game: str, players: Sequence[str], matches: int, opening: int = 0, move_time: float = forfeits.MOVE_TIME
    ) -> SetPlan:
        return SetPlan(self.game(game), [*map(self.player, players)], matches, opening, move_time)


@transaction.atomic
def create(
    name: str, sets: Sequence[SetPlan], owner: Account | None = None, kind: str = Tournament.Type.OTHER
) -> Tournament:
    tournament = Tournament.objects.create(name=checked_title(name), owner=owner, type=kind)
    _add_sets(tournament, sets)
    return tournament


@transaction.atomic
def edit(tournament: Tournament, name: str, sets: Sequence[SetPlan]) -> None:
    if not Tournament.objects.select_for_update().filter(pk=tournament.pk, state=Tournament.State.PLANNED):
        raise Refusal(f"{tournament} has started, so its plan is fixed. Copy it instead.")
    tournament.name = checked_title(name)
    if list(sets) != plan_of(tournament):
        tournament.type = Tournament.Type.OTHER
        tournament.sets.all().delete()
        _add_sets(tournament, sets)
    tournament.save(update_fields=["name", "key", "type"])


def copy(tournament: Tournament, owner: Account) -> Tournament:
    return create(Tournament.free_name(tournament.name), plan_of(tournament), owner, tournament.type)


def delete(tournament: Tournament) -> None:
    """Delete a plan that has no matches. `curriculum.storage.removal` deletes one that was played."""
    try:
        with transaction.atomic():
            if Tournament.objects.select_for_update().get(pk=tournament.pk).state == Tournament.State.RUNNING:
                raise Refusal(f"{tournament} is running. Abort it first.")
            jobs.cancel(TOURNAMENT, [tournament.pk])
            Tournament.objects.filter(pk=tournament.pk).delete()
    except ProtectedError:
        raise Refusal(f"{tournament} has matches, or is in a curriculum. Archive it instead.") from None


def plan_of(tournament: Tournament) -> list[SetPlan]:
    if tournament.is_imported:
        raise Refusal(f"{tournament} was imported, so it has no plan to copy or edit.")
    return [
        SetPlan(
            each.game, [entrant.player for entrant in each.entrants.all()], each.planned, each.opening, each.move_time
        )
        for each in tournament.full_sets()
    ]


def check_set_count(count: int) -> None:
    if not 1 <= count <= MAX_SETS:
        raise Refusal(f"A plan needs from 1 to {MAX_SETS:,} sets; this one has {count:,}.")


def check_size(sets: Sequence[SetPlan]) -> None:
    check_set_count(len(sets))
    if (total := sum(plan.matches for plan in sets)) > MAX_MATCHES:
        raise Refusal(f"A plan can have at most {MAX_MATCHES:,} matches; this one has {total:,}.")


def _add_sets(tournament: Tournament, sets: Sequence[SetPlan]) -> None:
    check_size(sets)
    for plan in sets:
        for player in plan.players:
            directory.check_not_archived(player)
        if tournament.owner_id:
            plan.check_move_time(forfeits.MOST_SITE_MOVE_TIME)
    rows = Set.objects.bulk_create(
        Set(
            tournament=tournament,
            game=plan.game,
            planned=plan.matches,
            opening=plan.opening,
            move_time=plan.move_time,
            practice=plan.practice,
            outcomes=[[[0] * len(OUTCOME_NAMES) for _ in plan.players] for _ in plan.players],
        )
        for plan in sets
    )
    Entrant.objects.bulk_create(
        Entrant(set=row, player=player) for row, plan in zip(rows, sets, strict=True) for player in plan.players
    )


def stock_name(game: str) -> str:
    return f"{RANDOM} {game} 500"


def create_stock(game_name: str) -> Tournament:
    game = RuleSet.named(game_name)
    return create(stock_name(game_name), [SetPlan(game, [Player.named(RANDOM)] * game.rules.players, 100)] * 5)
