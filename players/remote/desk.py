"""A job's turns during one slice. They are read once, and written in the transaction that ends the slice."""

import json
from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django import db
from django.utils import timezone
from django.utils.crypto import salted_hmac

from common import jobs
from common.database import bulk
from common.errors import Refusal
from players.policies.forfeits import TIME
from players.remote import timing
from players.remote.models import Connection, RemoteTurn
from players.remote.turns import Answer

PATIENCE = timedelta(seconds=timing.PATIENCE)
GIVEN_UP_FOR = timedelta(minutes=1)  # while forfeits for absence follow one another so closely, none waits again
STAYED_AWAY = Answer(cause=TIME, reason=f"It did not answer within {timing.PATIENCE // 3600} hours.")


class Stored(NamedTuple):
    pk: int
    asked: datetime
    answer: str | None


class Desk:
    def __init__(self, job: jobs.Job) -> None:
        self._job = job
        self._now = timezone.now()
        rows = RemoteTurn.objects.filter(job=job).values_list("player", "key", "pk", "asked", "answer")
        self._stored = {(player, key): Stored(pk, asked, answer) for player, key, pk, asked, answer in rows}
        self._new: dict[tuple[int, str], tuple[float, str]] = {}  # each turn's seconds and question
        self._wanted: set[tuple[int, str]] = set()
        self._ended: list[int] = []
        self._under_way = Counter(player for player, _ in self._stored)
        self._held_back: set[Connection] = set()
        self._given_up: set[int] = set()
        self.secret = salted_hmac("remote match", f"{job.kind} {job.subject}", algorithm="sha256").digest()

    @classmethod
    def current(cls) -> "Desk":
        """That of the slice that this thread is in."""
        if not (lease := jobs.CURRENT_LEASE.get()):
            raise Refusal("A remote agent plays only in tournaments, Compare, the exam, contests and the playground.")
        if cls not in lease.at_commit:
            lease.at_commit[cls] = cls(lease.job)
        desk = lease.at_commit[cls]
        assert isinstance(desk, cls)
        return desk

    def take(self, connection: Connection, key: str) -> Answer | None:
        """The answer to a turn, if it has come or will not. The turn is then over."""
        player = connection.pk
        stored = self._stored.get((player, key))
        if stored and stored.answer:
            answer = Answer(*json.loads(stored.answer))
        elif self._has_stayed_away(connection, stored):
            answer = STAYED_AWAY
        else:
            return None
        if stored:
            self._end(player, key)
        return answer

    def ask(self, connection: Connection, key: str, seconds: float, question: Callable[[], dict[str, Any]]) -> None:
        """Put a turn to a player, unless that has been done or it has as many as it wants."""
        player = connection.pk
        self._wanted.add((player, key))
        if (player, key) in self._stored or (player, key) in self._new:
            return
        if self._under_way[player] >= connection.at_once:
            self._held_back.add(connection)
            return
        self._under_way[player] += 1
        self._new[player, key] = seconds, json.dumps(question())

    def _end(self, player: int, key: str) -> None:
        self._ended.append(self._stored.pop((player, key)).pk)
        self._under_way[player] -= 1

    def _has_stayed_away(self, connection: Connection, stored: Stored | None) -> bool:
        is_overdue = stored is not None and self._now - stored.asked >= PATIENCE
        was_given_up = connection.given_up is not None and self._now - connection.given_up < GIVEN_UP_FOR
        if was_given_up or (is_overdue and not connection.is_connected):
            self._given_up.add(connection.pk)
        return is_overdue or connection.pk in self._given_up

    def _write_new(self) -> None:
        asked = db.connection.ops.adapt_datetimefield_value(self._now)
        rows = [(self._job.pk, asked, *whose, *turn) for whose, turn in self._new.items()]
        if rows:
            bulk.append(RemoteTurn, ["job_id", "asked", "player_id", "key", "seconds", "question"], rows)

    def __call__(self, then: jobs.Next) -> None:
        """Write the turns. If all of the job's matches are parked, it sleeps until the first would be forfeited."""
        if then.parked:  # every match has had its say, so any other turn is of a move that was taken back
            for player, key in self._stored.keys() - self._wanted:
                self._end(player, key)
        RemoteTurn.objects.filter(pk__in=self._ended).delete()
        self._write_new()
        if self._given_up:
            Connection.objects.filter(pk__in=self._given_up, seen__lt=self._now).update(given_up=timezone.now())
        has_room_now = any(self._under_way[each.pk] < each.at_once for each in self._held_back)
        if then.parked and not has_room_now:
            asked = [each.asked for each in self._stored.values() if not each.answer]
            then.sleep_until = min(asked, default=self._now) + PATIENCE
