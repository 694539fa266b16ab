"""Tournaments: their plans, and how far they have got."""

from django.db import models
from django.urls import reverse

from common.jobs import Work
from common.models import Named
from games.models import RuleSet
from players.models import Account, Pinning, Player
from players.policies.forfeits import MOVE_TIME

TOURNAMENT, BATCH = "tournament", "batch"  # kinds of job


class Tournament(Named):
    class State(models.TextChoices):
        PLANNED = "planned"
        RUNNING = "running"
        FINISHED = "finished"
        ABORTED = "aborted"
        FAILED = "failed"

    class Type(models.TextChoices):
        BENCHMARK = "benchmark"
        SOCIAL = "social"
        IMPORTED = "imported"
        UNRATED = "unrated"
        OTHER = "other"

    noun = "tournament"
    owner = models.ForeignKey(Account, models.PROTECT, null=True)
    type = models.CharField(max_length=10, choices=Type, default=Type.OTHER)
    state = models.CharField(max_length=10, choices=State, default=State.PLANNED)
    seed = models.BigIntegerField(null=True)
    needed = models.BooleanField(default=False)  # by a lesson; it then waits for nobody's curriculum
    started = models.DateTimeField(null=True)  # when its entrants were pinned; Faith counts days from here
    last_recorded = models.DateTimeField(null=True)
    pace = models.FloatField(null=True)  # seconds a match in the last wave, which decides how the next is shared out
    failure = models.TextField(blank=True)
    archived = models.BooleanField(default=False)
    sequel_to = models.ForeignKey("self", models.SET_NULL, null=True, related_name="sequels")  # listed as one with it

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.pk])

    @property
    def work(self) -> Work:
        return Work(TOURNAMENT, self.pk)

    @property
    def over(self) -> bool:
        return self.state in (self.State.FINISHED, self.State.ABORTED)

    @property
    def is_imported(self) -> bool:
        return self.type == self.Type.IMPORTED

    def unrecorded(self) -> int:
        """How many finished matches wait to be recorded with the rest of their wave."""
        return sum(map(len, self.batches.exclude(played=None).values_list("fixtures", flat=True)))

    def full_sets(self) -> list["Set"]:
        entrants = models.Prefetch("entrants", Entrant.objects.select_related("player"))
        return list(self.sets.select_related("game").prefetch_related(entrants))


class Set(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="sets")
    game = models.ForeignKey(RuleSet, models.PROTECT)
    planned = models.PositiveIntegerField()
    opening = models.PositiveSmallIntegerField(default=0)
    move_time = models.FloatField(default=MOVE_TIME)
    practice = models.BooleanField(default=False)  # its entrants play as they do in coaching with search

    recorded = models.PositiveIntegerField(default=0)
    moves = models.BigIntegerField(default=0)
    seconds = models.FloatField(default=0)  # spent on moves
    outcomes = models.JSONField(default=list)  # counts by entrant, seat and outcome
    forfeits = models.JSONField(default=dict)  # by entrant, if it has any: counts by cause, and the first `reason`
    cut_short = models.JSONField(default=dict)  # by entrant, if it has any: its moves whose search was cut short
    distinct = models.PositiveIntegerField(null=True)  # different games, counted when the tournament ends

    class Meta:
        ordering = ["pk"]


class Entrant(Pinning):
    """Its version is pinned while the tournament runs."""

    set = models.ForeignKey(Set, models.CASCADE, related_name="entrants")
    player = models.ForeignKey(Player, models.PROTECT)

    class Meta:
        ordering = ["pk"]


class Batch(models.Model):
    """Part of the wave in progress, for any worker to play."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="batches")
    fixtures = models.JSONField()
    flags = models.JSONField()  # by set, as they stood when the wave began
    played = models.BinaryField(null=True)
    waiting = models.JSONField(default=list)  # its matches, until they are played; see `series.waiting`

    class Meta:
        ordering = ["pk"]
