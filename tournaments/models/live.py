"""Matches in the playground, as they go on."""

import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from games.models import RuleSet
from players.models import Player, Weights
from tournaments.models.record import Augmentation, Match


class LiveMatch(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    game = models.ForeignKey(RuleSet, models.PROTECT)
    seed = models.BigIntegerField()
    started = models.DateTimeField(default=timezone.now)
    last_moved = models.DateTimeField(default=timezone.now)
    length = models.PositiveIntegerField(default=0)  # a move is made only by a request that names the length it saw
    moves = models.BinaryField(default=b"")
    match = models.OneToOneField(Match, models.PROTECT, null=True, related_name="live")  # once it is over

    def get_absolute_url(self) -> str:
        return reverse("playground", args=[self.pk])


class LiveSeat(models.Model):
    live = models.ForeignKey(LiveMatch, models.CASCADE, related_name="seats")
    seat = models.SmallIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")  # null for a guest
    guest = models.CharField(max_length=32, blank=True)  # a secret kept in the guest's session
    augmentation = models.CharField(max_length=10, choices=Augmentation, default=Augmentation.ALONE)
    adviser = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    weights = models.ForeignKey(Weights, models.PROTECT, null=True)  # the bot's own, or the adviser's
    context = models.SmallIntegerField()

    class Meta:
        ordering = ["seat"]

    @property
    def is_human(self) -> bool:
        return self.player is None or self.player.is_human
