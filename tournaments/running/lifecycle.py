"""Starting and ending tournaments."""

from django.db import transaction
from django.db.models import QuerySet

from common import jobs
from common.database import bulk
from common.errors import Refusal
from common.seeds import chosen_seed
from players import directory, weights
from players.models import Account, Player
from tournaments.models import Entrant, Match, Set, Tournament
from tournaments.models.plans import BATCH, TOURNAMENT
from tournaments.record.results import distinct_games
from tournaments.signals import tournament_ended

State = Tournament.State


def entrants(tournament: Tournament) -> QuerySet[Player]:
    return Player.objects.filter(entrant__set__tournament=tournament).distinct().order_by("pk")


def unready(tournament: Tournament) -> list[Player]:
    """The entrants that must study before they can play the games that they are entered for."""
    found = Entrant.objects.filter(set__tournament=tournament, player__pending__gt=0)
    found = found.select_related("player", "set__game")
    return list(dict.fromkeys(each.player for each in found if not each.player.kind.is_ready(each.set.game)))


def check_none_archived(tournament: Tournament) -> None:
    for player in entrants(tournament).filter(archived=True):
        directory.check_not_archived(player)


def may_start(tournament: Tournament, account: Account | None) -> bool:
    """Whether an account may start a plan: its own or, for any Trainer, one that has no owner."""
    return bool(account and account.is_trainer and (tournament.owner_id is None or account.owns(tournament.owner_id)))


def check_may_study(tournament: Tournament, ai: Player) -> None:
    """Refuse to study an unfinished tournament unless the AI's owner could start it, since studying runs it."""
    if not (tournament.over or ai.owner is None or may_start(tournament, ai.owner)):
        raise Refusal(f"{tournament} is somebody else's and is not over, so {ai} cannot study it. Copy it, or wait.")


@transaction.atomic
def start(tournament: Tournament, seed: int | None = None, by: Account | None = None) -> None:
    """Hand a plan to the workers, or let a failed one try again. `by` is None for whoever owns the data."""
    if not tournament.over:
        check_none_archived(tournament)
    for player in unready(tournament):
        if by and not by.owns(player.owner_id):
            raise Refusal(f"{player} has pending curriculum, so only its owner or an Admin can enter it.")
    if not _set_running(tournament, chosen_seed(seed)):
        raise Refusal(f"{tournament} is already {tournament.state}.")
    jobs.request(tournament.work)


@transaction.atomic
def start_for_lesson(tournament: Tournament, seed: int, priority: int) -> None:
    """Run a tournament that a lesson needs. It waits for nobody's curriculum, so no cycle of waiting can form."""
    newly_needed = Tournament.objects.filter(pk=tournament.pk, needed=False).update(needed=True)
    if _set_running(tournament, seed) or newly_needed:
        jobs.request(tournament.work, priority)


def _set_running(tournament: Tournament, seed: int) -> bool:
    row = Tournament.objects.filter(pk=tournament.pk)
    row.filter(state=State.PLANNED).update(seed=seed)
    changed = row.filter(state__in=(State.PLANNED, State.FAILED)).update(state=State.RUNNING, failure="")
    tournament.refresh_from_db()
    return bool(changed)


@transaction.atomic
def abort(tournament: Tournament) -> None:
    """Stop for good, and keep every match that has been finished."""
    jobs.cancel(TOURNAMENT, [tournament.pk])  # first: a wave that is being recorded either commits now or never
    tournament.refresh_from_db()
    if tournament.state not in (State.RUNNING, State.FAILED):
        raise Refusal(f"{tournament} is {tournament.state}, so there is nothing to abort.")
    _stop_batches(tournament)
    _record_played_batches(tournament)
    close(tournament, State.ABORTED)


def close(tournament: Tournament, state: str) -> None:
    Tournament.objects.filter(pk=tournament.pk).update(state=state)
    tournament.batches.all().delete()
    if tournament.is_imported:
        tournament.pieces.all().delete()
    counted = distinct_games(Match.objects.filter(set__tournament=tournament))
    bulk.update(Set, ["distinct"], [Set(pk=pk, distinct=distinct) for pk, distinct in counted.items()])
    Entrant.objects.filter(set__tournament=tournament).update(weights=None, agent_version=None)
    for player in (players := list(entrants(tournament))):
        weights.prune(player)
    tournament_ended.send(Tournament, tournament=tournament, players=players)


def fail(tournament_id: int, cause: str) -> None:
    """Its batches are kept, so a retry goes on with the rest of their wave."""
    Tournament.objects.filter(pk=tournament_id).update(state=State.FAILED, failure=cause)
    tournament = Tournament.objects.get(pk=tournament_id)
    _stop_batches(tournament)
    if jobs.is_cancelled(tournament.work):  # after a fault, recording may be the very thing that fails
        _record_played_batches(tournament)


def retry(tournament_id: int) -> None:
    Tournament.objects.filter(pk=tournament_id, state=State.FAILED).update(state=State.RUNNING, failure="")


def _stop_batches(tournament: Tournament) -> None:
    jobs.cancel(BATCH, list(tournament.batches.values_list("pk", flat=True)))


def _record_played_batches(tournament: Tournament) -> None:
    """Record what has been finished of the wave in progress, which would otherwise wait for the rest of it."""
    if batches := list(tournament.batches.exclude(played=None)):
        from tournaments.running import waves  # this loads the engine, which starting a tournament does not need

        running = waves.RunningTournament(tournament)
        running.record(*running.unpack(batches))
        tournament.batches.exclude(played=None).delete()
