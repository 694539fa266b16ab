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
    remote_move_time = models.FloatField(null=True)  # by the clock; null if no remote agent may be handed in
    deadline = models.DateTimeField()
    takes = models.CharField(max_length=10, choices=Takes, default=Takes.AGENTS)
    matches = models.PositiveIntegerField()  # of each pair
    opening = models.PositiveSmallIntegerField()
    seed = models.BigIntegerField()
    max_bytes = models.PositiveIntegerField(null=True)  # of an agent's files, unpacked
    points = models.FloatField(null=True)  # the gradebook's maximum; see `gradebook.maximum_points`
    publish_names = models.BooleanField(default=False)  # whether its students see one another's, beside their marks
    invitation = models.CharField(max_length=32, blank=True)  # the secret of the link that joins it, if it has one

    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    failure = models.TextField(blank=True)
    frozen = models.DateTimeField(null=True)  # when the last final began

    def get_absolute_url(self) -> str:
        return reverse("contest", args=[self.pk])

    @property
    def work(self) -> Work:
        return Work(CONTEST, self.pk)

    def references(self) -> list["Entry"]:
        return list(self.entries.filter(student=None).select_related("player"))


class Final(models.Model):
    """The standings of a final that finished. They stay as they were when the final is run again."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="finals")
    began = models.DateTimeField()
    matches = models.PositiveIntegerField()  # of each pair
    by_exact = models.BooleanField(default=False)  # whether exact marks decided the ranks, rather than scores
    rows = models.JSONField()  # best first; see `contests.standings`
    bots_cut_short = models.JSONField(default=dict)  # by reference bot: its moves whose search was cut short

    class Meta:
        ordering = ["pk"]


class Download(models.Model):
    """A class's hand-ins as they were uploaded, kept until the contest's owner has checked and entered them."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="downloads")
    name = models.TextField()
    summary = models.JSONField()  # see `contests.downloads.entering.Reading`
    class_list = models.TextField(blank=True)
    data = models.BinaryField()

    class Meta:
        ordering = ["pk"]


class Student(models.Model):
    """A row of the gradebook. It is found by its address, so a class list can name people who have no account yet."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="students")
    email = models.EmailField(blank=True)  # blank for a hand-in from a folder, and once their account is removed
    name = models.TextField(blank=True)  # from the class list or the folder; if blank, their account's name is shown
    extension = models.DateTimeField(null=True)
    team = models.TextField(blank=True, default="", db_default="")  # those with one share their hand-ins and marks
    details = models.JSONField(default=dict, db_default={})  # by `contests.class_lists.Detail`

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("contest", "email", condition=~models.Q(email=""), name="listed_once")]

    @property
    def deadline(self) -> datetime:
        return max(self.contest.deadline, self.extension or self.contest.deadline)


class Entry(Pinning):
    """One agent or AI of a hand-in, with its version pinned; or, with no student, a reference bot."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="entries")
    student = models.ForeignKey(Student, models.CASCADE, null=True, related_name="entries")
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")  # null for a file
    name = models.TextField(blank=True)  # a reference bot's; a hand-in goes by its student's
    number = models.PositiveIntegerField(default=1)  # of its hand-in, among those of its student or team
    created = models.DateTimeField(default=timezone.now)
    agent = models.TextField(blank=True, default="", db_default="")  # its file or class, within the hand-in
    size = models.PositiveIntegerField(null=True)  # of its files, unpacked, in bytes
    late = models.BooleanField(default=False, db_default=False)  # as Canvas marked it
    code_digest = models.CharField(max_length=64, blank=True, default="", db_default="")  # see `contests.likeness`

    loads = models.BooleanField(null=True)  # null until a worker has tried
    problem = models.TextField(blank=True)  # why it does not
    practice = models.JSONField(default=dict, null=True)  # how far that has got; null once it is over
    in_final = models.BooleanField(default=False)
    final = models.JSONField(null=True)  # how far its share of the final has got; null unless that is under way
    exact = models.FloatField(null=True)  # its family's `ExactMark`
    exact_against = models.JSONField(null=True)  # the same, by reference bot; null until the marks have been tried for

    class Meta:
        ordering = ["pk"]

    def get_absolute_url(self) -> str:
        return reverse("entry", args=[self.pk])

    @property
    def is_remote(self) -> bool:
        return self.player is not None and self.player.is_remote


class ContestMatch(models.Model):
    """A match that was played by the job of `entry`."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="matches", db_index=False)
    opponent = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    final = models.BooleanField()
    number = models.PositiveIntegerField()  # within the pair
    seat = models.SmallIntegerField()
    opponent_seat = models.SmallIntegerField()
    outcome = models.SmallIntegerField()
    opponent_outcome = models.SmallIntegerField()
    cut_short = models.PositiveIntegerField(default=0)  # moves whose search ran out of its budget of work
    opponent_cut_short = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(null=True)  # that its `decisions` took in all, by the clock
    opponent_seconds = models.FloatField(null=True)
    decisions = models.PositiveIntegerField(null=True)  # its moves after the opening
    opponent_decisions = models.PositiveIntegerField(null=True)
    forfeit_seat = models.SmallIntegerField(null=True)
    cause = models.CharField(max_length=10, blank=True)
    reason = models.TextField(blank=True)
    fingerprint = models.BigIntegerField()  # the same for matches with the same moves
    moves = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "final", "opponent", "number"], name="played_once")]

    def get_absolute_url(self) -> str:
        return reverse("contest-match", args=[self.pk])
