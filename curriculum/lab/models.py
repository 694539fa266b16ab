"""The lab's record of each player that it has made, or is making."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from common.jobs import Work
from common.names import MAX_NAME
from games.fowl.compact_design import Design
from players.models import Account, Player

EXPERIMENT = "experiment"  # the kind of job


class Experiment(models.Model):
    name = models.CharField(max_length=MAX_NAME)  # wanted for the player
    owner = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    player = models.OneToOneField(Player, models.CASCADE, null=True, related_name="experiment")  # once it is finished

    temperature = models.FloatField(null=True)  # a softmax player has this, and no design
    technique = models.CharField(max_length=20, blank=True)
    function = models.CharField(max_length=20, blank=True)
    allowed = models.PositiveIntegerField(default=0)  # bytes
    seed = models.BigIntegerField(default=0)

    strengths = models.JSONField(default=list)  # after each round, the exact chance of beating Optimal
    strength = models.FloatField(null=True)  # the player's
    size = models.PositiveIntegerField(null=True)  # the bytes that a compact player takes

    # Between rounds; see `games.fowl.compact.training`.
    best = models.BinaryField(default=b"")
    latest = models.BinaryField(default=b"")
    carried = models.BinaryField(default=b"")

    def get_absolute_url(self) -> str:
        return reverse("lab-player", args=[self.player.name]) if self.player else reverse("experiment", args=[self.pk])

    @property
    def design(self) -> Design | None:
        return Design(self.technique, self.function, self.allowed, self.seed) if self.temperature is None else None

    @property
    def work(self) -> Work:
        return Work(EXPERIMENT, self.pk)
