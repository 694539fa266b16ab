"""What a remote player does on the site: it connects, fetches its turns and answers them.

Its clock is read only at its own requests, and leaves out any long gap between two of them. So neither its absence nor
the site's can run it out of time.
"""

import json
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Max, Min
from django.utils import timezone

from common import jobs
from common.database import bulk
from common.errors import Refusal
from common.names import quoted
from players import directory
from players.models import Account, Player
from players.policies.forfeits import MOST_REMOTE_MOVE_TIME, TIME, checked_move_time
from players.remote import timing
from players.remote.models import Connection, RemoteTurn

MOST_PLAYERS_OF_A_STUDENT = 10
MOST_TURNS = 1_000  # in one reply


class Answer(NamedTuple):
    """A move; or else the cause of a forfeit, and its reason."""

    move: str | None = None
    seconds: float = 0.0
    cause: str = ""
    reason: str = ""


@transaction.atomic
def connect(name: str, by: Account, move_time: float, at_once: int, for_a_contest: bool = False) -> Player:
    """Make the player, if this is its first connection. The turns that wait for it get their full time again."""
    player = Player.find(name) or _create(name, by, for_a_contest)
    if not player.is_remote or player.owner_id != by.pk:
        raise Refusal(f"There is already a player named {quoted(player.name)}. Choose another name.")
    directory.check_not_archived(player)
    checked_move_time(move_time, MOST_REMOTE_MOVE_TIME)
    present = {"move_time": move_time, "at_once": at_once, "seen": timezone.now(), "given_up": None}
    Connection.objects.update_or_create(player=player, defaults=present)
    RemoteTurn.objects.filter(player=player, answer=None).update(due=None)
    return player


def _create(name: str, by: Account, for_a_contest: bool) -> Player:
    if not by.is_trainer:
        if not for_a_contest:
            raise PermissionDenied(
                "A remote player is for Trainers, or for a contest that allows it: add --contest NAME."
            )
        if by.players.filter(type=Player.Type.REMOTE).count() >= MOST_PLAYERS_OF_A_STUDENT:
            raise Refusal(f"You have {MOST_PLAYERS_OF_A_STUDENT} remote players. Use the name of one of those.")
    return directory.create_player(name, Player.Type.REMOTE, by)


@transaction.atomic
def fetch(player: Player) -> list[dict[str, Any]]:
    """All of its turns that have no answer, oldest first. Those that are new to it join the end of its clock's line."""
    clock = _attend(player)
    waiting = list(RemoteTurn.open.filter(player=player).order_by("pk")[:MOST_TURNS])
    if new := [turn for turn in waiting if turn.due is None]:
        due = max(clock, RemoteTurn.open.filter(player=player).aggregate(last=Max("due"))["last"] or 0)
        for turn in new:
            due += turn.seconds
            turn.due = due
        bulk.update(RemoteTurn, ["due"], new)
    return [{"id": turn.pk, **json.loads(turn.question)} for turn in waiting]


@transaction.atomic
def answer(player: Player, answers: Mapping[int, Answer]) -> list[int]:
    """Store answers by the ids of their turns, and return the ids that were taken. A turn keeps its first answer."""
    _attend(player)
    return _store(player, answers) if answers else []


def _attend(player: Player) -> float:
    """Note that it is here, forfeit the turns whose time has run out, and return its clock."""
    connection = Connection.objects.select_for_update().get(player=player)
    now = timezone.now()
    gap = (now - connection.seen).total_seconds()
    if 0 < gap <= timing.SILENCE:
        connection.clock += gap
    Connection.objects.filter(player=player).update(seen=now, clock=connection.clock, given_up=None)
    late = RemoteTurn.open.filter(player=player, due__lt=connection.clock - timing.GRACE).values_list("pk", "seconds")
    if forfeits := {pk: _too_late(seconds) for pk, seconds in late}:
        _store(player, forfeits)
    return connection.clock


def _too_late(seconds: float) -> Answer:
    return Answer(cause=TIME, reason=f"It took more than its {seconds:g} s for a move, by the clock.")


def _store(player: Player, answers: Mapping[int, Answer]) -> list[int]:
    asked = dict(RemoteTurn.objects.filter(player=player, answer=None, pk__in=answers).values_list("pk", "job"))
    jobs.wake(set(asked.values()))  # first, as a slice also locks its job before its turns
    bulk.update(RemoteTurn, ["answer"], [RemoteTurn(pk=pk, answer=json.dumps(answers[pk])) for pk in asked])
    return sorted(asked)


def players_with_turns(among: set[int]) -> set[int]:
    """By id. Turns are few beside the players that wait for some, so the query does not list those."""
    return among & set(RemoteTurn.open.values_list("player", flat=True).distinct())


def pause_words(players: Iterable[Player], named: bool = True) -> str:
    """Why work that has these players is paused; empty if it is not."""
    now = timezone.now()
    remote = [player for player in players if player.is_remote]
    left = now - timedelta(seconds=timing.CONNECTED)
    missed = RemoteTurn.open.filter(player__in=remote, player__connection__seen__lt=left)
    for name, since in missed.values_list("player__name").annotate(since=Min("asked")).order_by("since")[:1]:
        limit = since + timedelta(seconds=timing.PATIENCE)
        who = name if named else "a remote agent"
        when = f"{limit:%H:%M} UTC on {limit.day} {limit:%B}"
        return f"Paused until {who} connects. It forfeits if it is still away at {when}."
    return ""
