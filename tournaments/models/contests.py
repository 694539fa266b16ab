"""A class's contest. Its matches are kept apart from the record: they are unrated, and not public."""

from datetime import datetime

from django.db import models
from django.urls import reverse
from django.utils import timezone

from common.jobs import Work
from common.models import Named
from games.models import RuleSet
from players.models import Account, Pinning, Player

CONTEST, PRACTICE, FINAL = "contest", "practice", "final"  # kinds of job; the last two are about an entry


class Contest(Named):
    class State(models.TextChoices):
        OPEN = "open"
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"

    class Takes(models.TextChoices):
        AGENTS = "agents", "Agents"
        AIS = "ais", "AIs"
        BOTH = "both", "Agents and AIs"

    noun = "contest"
    owner = models.ForeignKey(Account, models.PROTECT, null=True)  # null if a command made it: only Admins then see it
    game = models.ForeignKey(RuleSet, models.PROTECT)
    move_time = models.FloatField()
    deadline = models.DateTimeField()
    takes = models.CharField(max_length=10, choices=Takes, default=Takes.AGENTS)
    matches = models.PositiveIntegerField()  # of each pair
    opening = models.PositiveSmallIntegerField()
    seed = models.BigIntegerField()
    hide_names = models.BooleanField(default=False)
    listed_only = models.BooleanField(default=False)  # whether only those on the class list may enter

    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    failure = models.TextField(blank=True)
    frozen = models.DateTimeField(null=True)  # when the last final began
    standings = models.JSONField(default=list)  # of the last final to finish; see `contests.standings`

    def get_absolute_url(self) -> str:
        return reverse("contest", args=[self.pk])

    @property
    def work(self) -> Work:
        return Work(CONTEST, self.pk)

    def references(self) -> list["Entry"]:
        return list(self.entries.filter(student=None))


class Student(models.Model):
    """A row of the gradebook. It is found by its address, so a class list can name people who have no account yet."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="students")
    email = models.EmailField(blank=True)  # blank for a hand-in from a folder
    name = models.TextField(blank=True)
    extension = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("contest", "email", condition=~models.Q(email=""), name="listed_once")]

    @property
    def deadline(self) -> datetime:
        return max(self.contest.deadline, self.extension or self.contest.deadline)


class Entry(Pinning):
    """One hand-in, with its version pinned; or, with no student, a reference bot."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="entries")
    student = models.ForeignKey(Student, models.CASCADE, null=True, related_name="entries")
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")  # null for a file
    name = models.TextField()  # as the standings show it
    number = models.PositiveIntegerField(default=1)  # among its student's
    created = models.DateTimeField(default=timezone.now)

    loads = models.BooleanField(null=True)  # null until a worker has tried
    problem = models.TextField(blank=True)  # why it does not
    practice = models.JSONField(default=dict, null=True)  # how far that has got; null once it is over
    in_final = models.BooleanField(default=False)
    final = models.JSONField(null=True)  # how far its share of the final has got; null unless that is under way
    exact = models.FloatField(null=True)  # its family's `ExactMark`

    class Meta:
        ordering = ["pk"]

    def get_absolute_url(self) -> str:
        return reverse("entry", args=[self.pk])


class ContestMatch(models.Model):
    """A match that was played by the job of `entry`."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="matches", db_index=False)
    opponent = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    final = models.BooleanField()
    number = models.PositiveIntegerField()  # within the pair
    seat, opponent_seat = models.SmallIntegerField(), models.SmallIntegerField()
    outcome, opponent_outcome = models.SmallIntegerField(), models.SmallIntegerField()
    forfeit_seat = models.SmallIntegerField(null=True)
    cause = models.CharField(max_length=10, blank=True)
    reason = models.TextField(blank=True)
    fingerprint = models.BigIntegerField()  # the same for matches with the same moves
    moves = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "final", "opponent", "number"], name="played_once")]

    def get_absolute_url(self) -> str:
        return reverse("contest-match", args=[self.pk])
