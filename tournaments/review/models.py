"""Reviews, finished and under way, each game's judge, and feedback for contests' entries."""

from django.db import models
from django.utils import timezone

from common.jobs import Work
from games.models import RuleSet
from players.models import Account
from tournaments.models import Entry

REVIEW, AUDITION, FEEDBACK = "review", "audition", "feedback"  # kinds of job


class Review(models.Model):
    """It is about moves rather than a recorded match, so it knows no player, and matches that are alike share it."""

    game = models.ForeignKey(RuleSet, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)  # of the moves and the outcomes
    owner = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")  # who first asked for it
    asked = models.DateTimeField(default=timezone.now, db_index=True)  # most recently
    field = models.TextField(blank=True)  # the `Audition.field` that its judge came from
    judge = models.JSONField(null=True)  # a `judges.Credit`, once it is finished
    analysis = models.JSONField()  # an `Analysis`; once it is finished, only its moves and outcomes are kept
    findings = models.JSONField(null=True)  # its `Findings`, once it is finished

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "digest"], name="one_review_a_match")]

    @property
    def work(self) -> Work:
        return Work(REVIEW, self.pk)


class Audition(models.Model):
    """A contest among the AIs that know a game and the built-in search, to find which judges it best."""

    game = models.OneToOneField(RuleSet, models.CASCADE, primary_key=True, related_name="+")
    field = models.TextField()  # names the AIs, and roughly how much each had studied
    best = models.BigIntegerField(null=True)  # the id of the AI that leads, as it may be deleted; null for the search
    challengers = models.JSONField()  # the ids of those that have yet to meet it; empty once it is over
    lead = models.FloatField(default=0)  # in points, of the first of them over the best, in their series so far
    waiting = models.JSONField(default=list)  # the rest of that series

    @property
    def work(self) -> Work:
        return Work(AUDITION, self.pk)


class Feedback(models.Model):
    """The mistakes of a contest's entry."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="+")
    played = models.PositiveIntegerField()  # how many matches the entry had when this was asked for
    waiting = models.JSONField()  # the matches still to review: each one's id, and how often the like was played
    reviewed = models.JSONField(default=list)  # how often each of the others was played
    analysis = models.JSONField(null=True)  # of the first that waits, if that has begun
    mistakes = models.JSONField(default=list)  # each a `habits.Mistake`
    judge = models.JSONField(null=True)  # a `judges.Credit`

    @property
    def work(self) -> Work:
        return Work(FEEDBACK, self.pk)
