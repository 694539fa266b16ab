"""The record: finished matches, and the running totals that follow from them."""

from django.db import models
from django.urls import reverse

from games.models import RuleSet
from games.outcomes import OUTCOME_NAMES
from players.ai import metrics
from players.models import Player
from tournaments.arithmetic.favors import Dealings
from tournaments.arithmetic.skill import MARGIN, MU, SIGMA, Skill
from tournaments.models.plans import Set


class Augmentation(models.TextChoices):
    ALONE = "alone"
    DELEGATING = "delegating"
    REVIEWING = "reviewing"
    DEBATING = "debating"


class Ending(models.TextChoices):
    RULES = "rules", "by the rules"
    RESIGNED = "resigned", "by resignation"
    TIME = "time", "on time"
    AGREED = "agreed", "by agreement"
    ILLEGAL = "illegal", "by an illegal move"
    CRASH = "crash", "by a crash"


class Standing(models.Model):
    """A player's rating and stats at one game, with one augmentation."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="standings")
    game = models.ForeignKey(RuleSet, models.PROTECT)
    augmentation = models.CharField(max_length=10, choices=Augmentation, default=Augmentation.ALONE)

    mu = models.FloatField(default=MU)
    sigma = models.FloatField(default=SIGMA)
    margin = models.FloatField(default=MARGIN)
    rated = models.PositiveIntegerField(default=0)
    top_burst = models.FloatField(default=0)

    last_match = models.DateTimeField(null=True)  # played or studied
    won = models.PositiveIntegerField(default=0)
    drawn = models.PositiveIntegerField(default=0)
    lost = models.PositiveIntegerField(default=0)
    self_play = models.PositiveIntegerField(default=0)  # matches in which it held several seats; not in those three
    moves = models.BigIntegerField(default=0)
    seconds = models.FloatField(default=0)
    marks = models.BinaryField(default=b"")  # of its last 100 predictions, in study or in play

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "game", "augmentation"], name="one_standing")]

    @property
    def skill(self) -> Skill:
        return Skill(self.mu, self.sigma, self.margin, self.rated)

    @property
    def rating(self) -> float:
        return self.skill.rating

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost + self.self_play

    @property
    def seconds_a_move(self) -> float | None:
        return self.seconds / self.moves if self.moves else None

    @property
    def figures(self) -> dict[str, float | None]:
        return metrics.figures(bytes(self.marks))

    def add_marks(self, marks: bytes) -> None:
        self.marks = (bytes(self.marks) + marks)[-metrics.WINDOW :]


class Tally(models.Model):
    """How an AI's predictions fared when it had studied so many moves of the game: a point of its curves."""

    standing = models.ForeignKey(Standing, models.CASCADE, related_name="tallies")
    in_play = models.BooleanField()
    moves_studied = models.BigIntegerField()
    predictions = models.BigIntegerField(default=0)
    tactical = models.BigIntegerField(default=0)
    strategic = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["standing", "in_play", "moves_studied"], name="one_tally")]

    def add_marks(self, marks: bytes) -> None:
        tactical, strategic = metrics.counts(marks)
        self.predictions += len(marks)
        self.tactical += tactical
        self.strategic += strategic


class Favoritism(models.Model):
    """The history of an ordered pair of players, at one game."""

    a = models.ForeignKey(Standing, models.CASCADE, related_name="favoritism")
    b = models.ForeignKey(Standing, models.CASCADE, related_name="+")
    history = models.JSONField(default=list)
    last_match = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["a", "b"], name="one_row_a_pair")]

    @property
    def dealings(self) -> Dealings:
        return Dealings(*self.history)


class Match(models.Model):
    game = models.ForeignKey(RuleSet, models.PROTECT)
    set = models.ForeignKey(Set, models.PROTECT, null=True, related_name="matches", db_index=False)
    number = models.PositiveIntegerField(null=True)  # in its tournament
    seed = models.BigIntegerField()
    played = models.DateTimeField()
    ending = models.CharField(max_length=10, choices=Ending)
    length = models.PositiveIntegerField()
    fingerprint = models.BigIntegerField()  # the same for matches with the same moves
    moves = models.BinaryField()  # see players.policies.moves
    reason = models.TextField(null=True)  # noqa: DJ001 (few matches have one): why its loser forfeited it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["set", "number"], name="recorded_once")]

    def get_absolute_url(self) -> str:
        return reverse("match", args=[self.pk])


class Seat(models.Model):
    match = models.ForeignKey(Match, models.CASCADE, related_name="seats")
    seat = models.SmallIntegerField()
    standing = models.ForeignKey(Standing, models.PROTECT, null=True, related_name="seats", db_index=False)
    adviser = models.ForeignKey(Player, models.PROTECT, null=True, db_index=False)
    context = models.SmallIntegerField()  # impulses and flags; see players.ai.context
    outcome = models.SmallIntegerField()
    mu = models.FloatField()  # going in
    sigma = models.FloatField()
    expected_win = models.FloatField()
    expected_draw = models.FloatField()
    number = models.PositiveIntegerField(null=True)  # among the standing's rated matches, from 1; null if unrated
    mu_after = models.FloatField()
    sigma_after = models.FloatField()
    version = models.PositiveIntegerField(null=True)  # the number of the agent's version that played

    class Meta:
        indexes = [models.Index(fields=["standing", "number"], name="rating_history")]

    @property
    def rating(self) -> float:
        return Skill(self.mu, self.sigma).rating

    @property
    def outcome_name(self) -> str:
        return OUTCOME_NAMES[self.outcome]

    @property
    def rating_after(self) -> float:
        return Skill(self.mu_after, self.sigma_after).rating
