"""A remote player's connection, and the turns that wait for it."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

from common.models import Job
from players.models import Player
from players.remote import timing


class Connection(models.Model):
    player = models.OneToOneField(Player, models.CASCADE, primary_key=True)
    move_time = models.FloatField(default=timing.MOVE_TIME)  # in Compare, the exam and the playground
    at_once = models.PositiveSmallIntegerField(default=timing.MOST_AT_ONCE)  # the matches that one job may open
    seen = models.DateTimeField(default=timezone.now)  # its last request
    clock = models.FloatField(default=0)  # the seconds for which it has been present
    given_up = models.DateTimeField(null=True)  # when it last forfeited by staying away, unless it has been back since

    @property
    def is_connected(self) -> bool:
        return timezone.now() - self.seen <= timedelta(seconds=timing.CONNECTED)


class OpenTurns(models.Manager["RemoteTurn"]):
    def get_queryset(self) -> models.QuerySet["RemoteTurn"]:
        return super().get_queryset().filter(answer=None, job__failure="")


class RemoteTurn(models.Model):
    """A move that a job has asked for. The slice that makes the move deletes the row."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.CASCADE, related_name="+")
    key = models.CharField(max_length=32)  # stands for the match and its moves so far
    asked = models.DateTimeField()
    seconds = models.FloatField()
    due = models.FloatField(null=True)  # by `Connection.clock`; null until the player has fetched it
    answer = models.TextField(null=True)  # noqa: DJ001 (an `Answer`, as JSON; null until there is one)
    question = models.TextField()  # the turn as the player gets it, as JSON

    objects = models.Manager["RemoteTurn"]()
    open = OpenTurns()
