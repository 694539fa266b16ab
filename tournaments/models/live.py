"""Matches in the playground, as they go on."""

import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from games.models import RuleSet
from players.models import Pinning, Player
from tournaments.models.record import Augmentation, Match

LIVE_MOVE = "move"  # the kind of job that makes a move which a request may not; its subject is a seat


class LiveMatch(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)  # unguessable, since the address is the invitation
    game = models.ForeignKey(RuleSet, models.PROTECT)
    seed = models.BigIntegerField()
    started = models.DateTimeField(default=timezone.now)
    last_moved = models.DateTimeField(default=timezone.now)
    version = models.PositiveIntegerField(default=0)  # counts writes; each is made only over the version that it read
    step = models.PositiveIntegerField(
        default=0
    )  # counts moves and undos; a request to move names the step that it saw
    waiting = models.BooleanField(default=False)  # for somebody to take a seat
    mover = models.SmallIntegerField(null=True)
    deadline = models.DateTimeField(null=True)  # while a person has to choose, and the clock runs
    clock_stopped = models.BooleanField(default=False)
    rated = models.BooleanField(default=True)  # until an undo or a stopped clock
    offer = models.JSONField(default=dict)  # see `playground.offers`
    notice = models.JSONField(default=dict)  # see `playground.notices`
    moves = models.BinaryField(default=b"")
    match = models.OneToOneField(Match, models.PROTECT, null=True, related_name="live")  # once it is over
    rematch = models.OneToOneField("self", models.SET_NULL, null=True, related_name="+")

    def get_absolute_url(self) -> str:
        return reverse("playground", args=[self.pk])

    @property
    def unplayed(self) -> bool:
        """Whether its clock waits for a person's first move. A clock that a player stops makes a match unrated."""
        return self.clock_stopped and self.rated and not self.match_id


class LiveSeat(Pinning):
    """The version that it pins is the bot's own, or the adviser's."""

    live = models.ForeignKey(LiveMatch, models.CASCADE, related_name="seats")
    seat = models.SmallIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")  # null for a guest or a free seat
    guest = models.CharField(max_length=32, blank=True, db_index=True)  # a secret kept in the guest's session
    taken = models.BooleanField(default=True)  # if not, it is kept for its player or guest, or else free for anyone
    saw_start = models.BooleanField(default=True)  # if not, the match began while they were away: their clock waits
    augmentation = models.CharField(max_length=10, choices=Augmentation, default=Augmentation.ALONE)
    adviser = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    context = models.SmallIntegerField(default=0)

    pick = models.CharField(max_length=40, blank=True)  # the selected move, or the beginning of one
    picked_at = models.PositiveIntegerField(null=True)  # the step that it is for
    paused = models.BooleanField(default=False)  # whether automatic moves have been interrupted
    offered = models.JSONField(default=dict)  # by kind of offer: when they last made one
    decisions = models.JSONField(default=list)  # a list for each choice: first, how many moves came before it
    trials = models.JSONField(default=list)  # see `playground.advice.Trial`

    class Meta:
        ordering = ["seat"]

    @property
    def is_human(self) -> bool:
        return self.player is None or self.player.is_human

    @property
    def needs_worker(self) -> bool:
        return self.player is not None and self.player.kind.needs_worker

    @property
    def last_choice(self) -> int:
        """How many moves came before the last that its person chose; -1 if they have chosen none."""
        return self.decisions[-1][0] if self.decisions else -1

    @property
    def is_free(self) -> bool:
        return self.player_id is None and not self.guest

    @property
    def sees_scores(self) -> bool:
        return self.augmentation in (Augmentation.REVIEWING, Augmentation.DEBATING)

    @property
    def holder(self) -> str:
        """The user behind a person's seat: a guest's secret, or an account's id."""
        return str(self.player.owner_id) if self.player else self.guest


class Threshold(models.Model):
    """The score above which a user lets an adviser's proposal play itself."""

    holder = models.CharField(max_length=32)  # see `LiveSeat.holder`
    adviser = models.ForeignKey(Player, models.CASCADE, related_name="+")
    game = models.ForeignKey(RuleSet, models.CASCADE, related_name="+")
    score = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["holder", "adviser", "game"], name="one_threshold")]
