"""Accounts, players, and what AIs have learned."""

from typing import Any, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.urls import reverse
from django.utils import timezone

from common.models import Named
from games.interface import BotKind
from games.models import RuleSet
from players import guests
from players.ai.settings import Settings
from players.interface import KINDS, PlayerKind
from players.policies import catalogue

RANDOM = "Random"
LEARN_FROM_PLAY = "learn-from-play"  # the kind of job that does continuous learning; `curriculum` does it
CHECK_AGENT = "check-agent"  # the kind of job that tries whether an upload loads


class Account(AbstractBaseUser):
    """A person who can sign in. There are no passwords."""

    class Role(models.TextChoices):
        CREATOR = "creator"
        TRAINER = "trainer"
        ADMIN = "admin"

    USERNAME_FIELD = "email"
    email = models.EmailField(unique=True)  # in lower case
    role = models.CharField(max_length=10, choices=Role, default=Role.CREATOR)
    player = models.OneToOneField("Player", models.PROTECT, related_name="account")
    last_pupil = models.ForeignKey("Player", models.SET_NULL, null=True, related_name="+")  # in a Study box
    objects = BaseUserManager["Account"]()

    @property
    def is_admin(self) -> bool:
        return self.role == self.Role.ADMIN

    @property
    def is_trainer(self) -> bool:
        return self.role in (self.Role.TRAINER, self.Role.ADMIN)

    def humans(self) -> list["Player"]:
        """Their own player, and then their personas."""
        return list(humans_of(self.pk))

    def owns(self, owner_id: int | None) -> bool:
        """Whether they may change what that account owns."""
        return self.is_admin or owner_id == self.pk


class SiteSettings(models.Model):
    """The one row that says whether a new address may sign up, and whether agents may be uploaded."""

    open = models.BooleanField(default=True)
    agent_uploads = models.BooleanField(default=False)

    class Meta:
        db_table = "players_door"


class Token(models.Model):
    """A long random secret that stands for an account. Only its hash is stored."""

    class Purpose(models.TextChoices):
        API = "api"
        LINK = "link"

    account = models.ForeignKey(Account, models.CASCADE, related_name="tokens")
    purpose = models.CharField(max_length=10, choices=Purpose)
    label = models.CharField(max_length=40, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)


class SignInCode(models.Model):
    """A short code sent to an address, which may not have an account yet."""

    email = models.EmailField(db_index=True)
    digest = models.CharField(max_length=64)
    tries = models.SmallIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now, db_index=True)


class Player(Named):
    class Type(models.TextChoices):
        HUMAN = "human", "Human"
        BOT = "bot", "Built-in bot"
        AI = "ai", "AI"
        AGENT = "agent", "Agent"
        REMOTE = "remote", "Remote agent"

    class Continuous(models.TextChoices):
        ON = "on", "Continuous Learning On"
        OFF = "off", "Continuous Learning Off"
        LOSSES = "losses", "Always Learn Losses"

    class Teachers(models.TextChoices):
        OWNER = "owner", "Only its owner"
        SIGNED_IN = "signed-in", "Anyone who is signed in"
        ANYONE = "anyone", "Guests too"

    noun = "player"
    type = models.CharField(max_length=10, choices=Type)
    owner = models.ForeignKey(Account, models.PROTECT, null=True, related_name="players")
    avatar = models.PositiveIntegerField(default=0)  # the number that its picture is drawn from
    archived = models.BooleanField(default=False)

    algorithm = models.CharField(max_length=30, blank=True)  # an AI's, or a built-in bot's kind
    sliders = models.JSONField(default=dict)  # an AI's parameters and personality, or a built-in bot's options

    # The rest is for AIs.
    pending = models.PositiveIntegerField(default=0)  # curriculum items not yet learned; `curriculum` keeps the count
    relearning = models.JSONField(default=list)  # if all that is pending is to be learned again: which families
    forked_from = models.ForeignKey("self", models.SET_NULL, null=True, related_name="forks")
    imported_from = models.CharField(max_length=40, blank=True)  # its name in the file
    shared = models.BooleanField(default=True)  # whether others may fork it, export it or take its curriculum
    continuous = models.CharField(max_length=10, choices=Continuous, default=Continuous.OFF)
    teachers = models.CharField(max_length=10, choices=Teachers, default=Teachers.OWNER)  # of continuous learning
    tune_curriculum = models.BooleanField(default=False)
    tune_game = models.ForeignKey(RuleSet, models.SET_NULL, null=True, related_name="+")

    @classmethod
    def shown(cls) -> models.QuerySet["Player"]:
        """The players that the visitor may know of.

        A class list is private. So guests see a person only once that person has finished a match, or made a player, a
        game or a tournament.
        """
        everyone = cls._default_manager.all()
        if not guests.is_answering_one():
            return everyone
        makers = Account.objects.filter(player=models.OuterRef("pk"))
        return everyone.filter(
            ~models.Q(type=cls.Type.HUMAN)
            | models.Exists(everyone.filter(pk=models.OuterRef("pk"), standings__isnull=False))
            | models.Exists(makers.filter(players__type__in=(cls.Type.AI, cls.Type.BOT, cls.Type.AGENT)))
            | models.Exists(makers.filter(players__type=cls.Type.REMOTE).exclude(role=Account.Role.CREATOR))
            | models.Exists(makers.filter(ruleset__isnull=False))
            | models.Exists(makers.filter(tournament__isnull=False))
        )

    @classmethod
    def find(cls, name: str) -> Self | None:
        found = super().find(name)
        if found and found.is_human and guests.is_answering_one():
            return found if cls.shown().filter(pk=found.pk).exists() else None
        return found

    @classmethod
    def names(cls) -> list[str]:
        return list(cls.shown().order_by("pk").values_list("name", flat=True))

    def get_absolute_url(self) -> str:
        return reverse("player", args=[self.name])

    @property
    def avatar_url(self) -> str:
        return reverse("avatar", args=["person" if self.is_human else "robot", self.avatar])

    @property
    def is_ai(self) -> bool:
        return self.type == self.Type.AI

    @property
    def is_agent(self) -> bool:
        return self.type == self.Type.AGENT

    @property
    def is_remote(self) -> bool:
        return self.type == self.Type.REMOTE

    @property
    def public_owner(self) -> Account | None:
        """Whose a student's remote agent is would give away who is in a class."""
        return None if self.is_remote and self.owner and not self.owner.is_trainer else self.owner

    @property
    def is_human(self) -> bool:
        return self.type == self.Type.HUMAN

    @property
    def bot_kind(self) -> BotKind | None:
        """None for all but the built-in bots, and for Random."""
        return catalogue.kinds()[self.algorithm] if self.algorithm and self.type == self.Type.BOT else None

    @property
    def kind(self) -> PlayerKind[Any]:
        return KINDS[self.type](self)

    @property
    def settings(self) -> Settings:
        return Settings.of(self.algorithm, self.sliders)


def humans_of(owner: int) -> models.QuerySet[Player]:
    return Player.objects.filter(owner=owner, type=Player.Type.HUMAN).order_by("pk")


class Weights(models.Model):
    """One version of what an AI has learned of one game. It never changes, so a match can pin it."""

    class State(models.TextChoices):
        DRAFT = "draft"  # in the middle of a lesson
        CURRENT = "current"
        PAST = "past"  # kept while something pins it

    player = models.ForeignKey(Player, models.CASCADE, related_name="weights")
    game = models.ForeignKey(RuleSet, models.PROTECT)
    state = models.CharField(max_length=10, choices=State)
    learner_version = models.SmallIntegerField()  # its `Learner.version`
    features_version = models.SmallIntegerField(default=1)  # its `Family.features_version`
    moves_studied = models.BigIntegerField()
    digest = models.CharField(max_length=64)
    arrays = models.BinaryField()  # last, so that SQLite reads the other columns without passing through it

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["player", "game", "state"], condition=~models.Q(state="past"), name="one_current_version"
            )
        ]


class WithoutFiles(models.Manager["AgentVersion"]):
    def get_queryset(self) -> models.QuerySet["AgentVersion"]:
        return super().get_queryset().defer("files")


class AgentVersion(models.Model):
    """An agent's files, and how to run them. It never changes, so a match can pin it."""

    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="agent_versions")  # null for a hand-in
    number = models.PositiveIntegerField()
    created = models.DateTimeField(default=timezone.now)
    origin = models.TextField()  # the file's name or path, or the command as it was typed
    uploaded = models.BooleanField()  # if so, it never runs outside the sandbox
    trusted = models.BooleanField(default=False)  # whether whoever runs the commands lets it run with no sandbox
    entry = models.TextField(blank=True)  # these three are a `players.agents.bundles.Bundle`
    command = models.JSONField(default=list)
    digest = models.CharField(max_length=64)
    size = models.PositiveIntegerField()
    files = models.BinaryField()

    objects = WithoutFiles()

    class Meta:
        base_manager_name = "objects"
        constraints = [models.UniqueConstraint(fields=["player", "number"], name="one_version_a_number")]


class AgentLog(models.Model):
    """The end of what a version has printed. It has a row of its own, since SQLite rewrites the whole of a row."""

    version = models.OneToOneField(AgentVersion, models.CASCADE, primary_key=True)
    text = models.TextField(blank=True)
    load_problem = models.TextField(blank=True)  # why an upload did not load, when a worker tried it


class Pinning(models.Model):
    """A row that holds a player to one version, of whichever sort its kind has."""

    weights = models.ForeignKey(Weights, models.PROTECT, null=True)
    agent_version = models.ForeignKey(AgentVersion, models.PROTECT, null=True, related_name="+")

    PINS = ("weights", "agent_version")

    class Meta:
        abstract = True

    @property
    def pinned(self) -> Weights | AgentVersion | None:
        return self.weights or self.agent_version

    @pinned.setter
    def pinned(self, version: Weights | AgentVersion | None) -> None:
        self.weights = version if isinstance(version, Weights) else None
        self.agent_version = version if isinstance(version, AgentVersion) else None
