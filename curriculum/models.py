"""An AI's curriculum. Lessons are the truth: its weights can always be made again from them."""

from django.db import models
from django.urls import reverse

from common.jobs import Work
from games.models import RuleSet
from players.models import Account, Pinning, Player, Weights
from tournaments.models import Tournament

STRENGTH, VERIFY, EXAM, COMPARE = "strength", "verify", "exam", "compare"  # kinds of job
TUNE, FORK_STRONGER = "tune", "ready-made"

# Why a move was studied. A part's stored matches and counts refer to these by their place.
CATEGORIES = ("Anomalies", "Masters", "Mediocrity", "Benchmarks", "Social History", "Other", "Continuous Learning")
ANOMALIES, MASTERS, MEDIOCRITY, BENCHMARKS, SOCIAL_HISTORY, OTHER, TAUGHT = range(len(CATEGORIES))


class Coaching(models.Model):
    """A run of self-play at one game. Each generation is an ordinary tournament and an ordinary lesson."""

    ai = models.ForeignKey(Player, models.CASCADE, related_name="coachings")
    game = models.ForeignKey(RuleSet, models.PROTECT)
    matches = models.PositiveIntegerField()  # asked for, in all
    seed = models.BigIntegerField()
    planned = models.PositiveIntegerField(default=0)  # in the generations so far
    stopped = models.BooleanField(default=False)  # early: by its owner, or by a proof that the AI is unbeatable


class Lesson(models.Model):
    """One item of a curriculum, pending or learned. An AI takes its lessons in the order of their ids."""

    class Source(models.TextChoices):
        TOURNAMENT = "tournament"
        PLAYER = "player"  # their own curriculum, and every match that they played
        CURRICULUM = "curriculum"  # another AI's
        TAUGHT = "taught"  # a day's continuous learning; it is never pending at first, and grows by a part at a time

    ai = models.ForeignKey(Player, models.CASCADE, related_name="lessons")
    source = models.CharField(max_length=10, choices=Source)
    tournament = models.ForeignKey(Tournament, models.PROTECT, null=True)
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    coaching = models.ForeignKey(Coaching, models.SET_NULL, null=True, related_name="lessons")
    checkpoint = models.BooleanField(default=True)  # whether Strength is measured after it
    title = models.CharField(max_length=200)
    seed = models.BigIntegerField()
    limits = models.JSONField(default=dict)  # only this many of the newest matches, by the id of a set or a game
    since = models.DateField(null=True)
    until = models.DateField(null=True)
    only_anomalies = models.BooleanField(default=False)
    revision = models.BooleanField(default=False)  # the AI had studied this tournament before
    sitting = models.BigIntegerField(null=True)  # the same for lessons completed together, which share no match
    selected = models.BooleanField(default=False)  # its parts are all there, and will not change
    pending = models.BooleanField(default=True)
    learned = models.DateTimeField(null=True)  # when it was first completed
    relearned = models.BooleanField(default=False)  # studied again for a new version of the learner
    searched = models.BooleanField(default=False)  # a generation of coaching with search; see `players.ai.targets`
    pace = models.FloatField(default=1)  # see `Learner.pace`
    teachers = models.JSONField(default=list)  # their names, if it was taught

    class Meta:
        ordering = ["pk"]


class Part(models.Model):
    """Some of a lesson's matches, all of one game: as many as one slice of work learns."""

    lesson = models.ForeignKey(Lesson, models.CASCADE, related_name="parts")
    game = models.ForeignKey(RuleSet, models.PROTECT)
    lowest_match = models.BigIntegerField()
    highest_match = models.BigIntegerField()
    match_count = models.PositiveIntegerField()
    moves = models.PositiveIntegerField()
    categories = models.JSONField()  # its moves in each of CATEGORIES
    done = models.BooleanField(default=False)
    matches = models.BinaryField()  # in the order of study; see curriculum.study.entries

    class Meta:
        ordering = ["pk"]


class Experience(models.Model):
    """A match, or a whole tournament, that an AI is to learn from because it played in it."""

    class State(models.TextChoices):
        NEW = "new"
        AWAITS_VERDICT = "awaits"
        DONE = "done"  # kept only for the end screen of a match in the playground

    ai = models.ForeignKey(Player, models.CASCADE, related_name="experiences")
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="+")
    match = (
        models.BigIntegerField()
    )  # an id, as it may be deleted; for a tournament, the last that has been given a row
    teachers = models.JSONField()
    watched = models.BooleanField(default=False)  # somebody is waiting to see what it learns
    state = models.CharField(max_length=10, choices=State, default=State.NEW)
    worst_move = models.JSONField(null=True)  # with its score before and after

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["match", "ai"], condition=models.Q(tournament=None), name="learned_once")
        ]


class Tuning(models.Model):
    """A search for better settings: the algorithm's, on a curriculum; or the personality, at a game."""

    ai = models.ForeignKey(Player, models.CASCADE, related_name="tunings")
    game = models.ForeignKey(RuleSet, models.CASCADE, null=True, related_name="+")  # None for the curriculum
    seed = models.BigIntegerField()
    start = models.JSONField()  # the sliders that may move, as they were
    trials = models.JSONField(default=list)  # each with its `sliders`, its `score`, and whether it `helped`
    progress = models.JSONField(default=dict)  # of the trial under way
    result = models.JSONField(null=True)  # the sliders that moved, once it has finished
    finished = models.DateTimeField(null=True)
    stopped = models.BooleanField(default=False)  # by its owner, so no slider moved

    class Meta:
        ordering = ["pk"]

    @property
    def work(self) -> Work:
        return Work(TUNE, self.pk)


class Strength(models.Model):
    """How an AI scored in a fixed series, when it had studied so many moves of a game."""

    ai = models.ForeignKey(Player, models.CASCADE, related_name="strengths")
    game = models.ForeignKey(RuleSet, models.PROTECT)
    moves_studied = models.BigIntegerField()
    opponent = models.ForeignKey(Player, models.PROTECT, related_name="+")
    weights = models.ForeignKey(Weights, models.PROTECT, null=True)  # pinned until it has been measured
    taken = models.DateTimeField()  # Faith counts days from here, however late the series is played
    matches = models.PositiveIntegerField(default=0)  # played so far
    points = models.FloatField(default=0)  # wins plus half the draws
    measured = models.BooleanField(default=False)
    distinct = models.PositiveIntegerField(null=True)  # different games, if the opponent is deterministic too
    progress = models.JSONField(default=dict)  # until it is measured; see `curriculum.evaluation.strength`


class Proof(models.Model):
    """Whether a bot can be beaten at a small game. The latest finding replaces the one before."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="proofs")
    game = models.ForeignKey(RuleSet, models.PROTECT)
    taken = models.DateTimeField()  # Faith counts days from here, and can reorder moves on another day
    weights = models.ForeignKey(Weights, models.PROTECT, null=True)  # pinned until it is finished
    digest = models.CharField(max_length=64, blank=True)  # of those weights
    walks = models.PositiveIntegerField(default=0)  # how many seats and contexts have been followed through
    positions = models.BigIntegerField(default=0)
    finished = models.BooleanField(default=False)
    losing_line = models.JSONField(null=True)  # moves, as numbers
    seat = models.SmallIntegerField(default=0)  # the bot's seat and context in that line
    context = models.SmallIntegerField(default=0)

    class Meta:
        db_table = "curriculum_verdict"
        constraints = [models.UniqueConstraint(fields=["player", "game"], name="one_verdict")]

    @property
    def work(self) -> Work:
        return Work(VERIFY, self.pk)

    @property
    def unbeatable(self) -> bool:
        return self.finished and self.losing_line is None


class Exam(Pinning):
    """A player's moves in positions whose values are known. See `curriculum.evaluation.exams`."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="exams")
    game = models.ForeignKey(RuleSet, models.PROTECT, related_name="+")
    owner = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")  # who set it
    title = models.CharField(max_length=200)
    warning = models.TextField(blank=True)  # what held the player back, such as never having studied the game
    seed = models.BigIntegerField()
    taken = models.DateTimeField()  # Faith counts days from here
    positions = models.PositiveIntegerField()  # 0 until a solved game has given them
    checked = models.PositiveIntegerField(default=0)  # how many of them are known to be legal
    asked = models.PositiveIntegerField(default=0)
    wrong = models.PositiveIntegerField(default=0)
    finished = models.BooleanField(default=False)
    marks = models.JSONField(default=dict)
    questions = models.JSONField()  # until it is finished

    def get_absolute_url(self) -> str:
        return reverse("exam", args=[self.pk])

    @property
    def work(self) -> Work:
        return Work(EXAM, self.pk)

    @property
    def share_wrong(self) -> float | None:
        return self.wrong / self.asked if self.asked else None


class Comparison(models.Model):
    """Whether player a is stronger than player b at a game. See `curriculum.evaluation.comparisons`."""

    game = models.ForeignKey(RuleSet, models.PROTECT, related_name="+")
    a = models.ForeignKey(Player, models.CASCADE, related_name="+")
    b = models.ForeignKey(Player, models.CASCADE, related_name="+")
    owner = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")  # who asked
    taken = models.DateTimeField()  # Faith counts days from here
    warnings = models.JSONField(default=list)  # what held either player back, such as never having studied the game
    ended = models.BooleanField(default=False)  # with a verdict, or stopped by its owner
    progress = models.JSONField()  # see `curriculum.evaluation.pairs`

    def get_absolute_url(self) -> str:
        return reverse("comparison", args=[self.pk])

    @property
    def work(self) -> Work:
        return Work(COMPARE, self.pk)


class ComparedVersion(Pinning):
    """Pins a player until its comparison ends. The first of the two rows is a's."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="versions")

    class Meta:
        ordering = ["pk"]
