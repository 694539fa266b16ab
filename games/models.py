"""Saved rule sets."""

import contextlib
import hashlib
import json
from collections.abc import Mapping
from functools import cache, cached_property, lru_cache
from typing import Any, Self

from django.conf import settings
from django.contrib.auth import get_user_model
from django.db import IntegrityError, models, transaction
from django.dispatch import receiver
from django.urls import reverse

from common.errors import Refusal
from common.jobs.runner import job_refused
from common.models import Named
from common.names import checked_name, quoted
from games import familiar, registry
from games.faults import Fault
from games.interface import Game, Rules

GAMES_A_CREATOR = 15


class RuleSet(Named):
    """A game. Its rules never change, so that every match replays."""

    noun = "game"
    family = models.CharField(max_length=20, editable=False)
    record = models.JSONField(editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    creator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    fault = models.TextField(default="", editable=False)  # the first that a match has met, for its author to read

    @property
    def is_stock(self) -> bool:
        """Whether every installation has this game, under this name."""
        return self.name in registry.stock_records() and self.digest == _stock_digest(self.name)

    def get_absolute_url(self) -> str:
        return reverse("game", args=[self.name])

    @classmethod
    def called(cls, name: str) -> Self | None:
        """The game with this name or, if there is none, the one that people know by it."""
        if found := cls.find(name):
            return found
        stock = familiar.stock_name(name)
        return cls.objects.filter(digest=_stock_digest(stock)).first() if stock else None

    @classmethod
    def named(cls, name: str) -> Self:
        return cls.called(name) or super().named(name)

    @classmethod
    def best_known_first(cls) -> "models.QuerySet[Self]":
        ranks = [models.When(digest=digest, then=rank) for rank, digest in enumerate(familiar_names())]
        return cls.objects.order_by(models.Case(*ranks, default=len(ranks)), "pk")

    @property
    def title(self) -> str:
        """The name that people know it by, or else its own."""
        return familiar_names().get(self.digest, [self.name])[0]

    @cached_property
    def rules(self) -> Rules:
        return _read(self.family, json.dumps(self.record))

    @property
    def engine(self) -> Game:
        return registry.load(self.rules)

    def rename(self, name: str) -> None:
        renamed = RuleSet(pk=self.pk, name=checked_name(name))  # a refusal leaves this one as it was
        renamed.save(update_fields=["name", "key"])
        self.name = renamed.name
        self.key = renamed.key

    def check_players(self, count: int) -> None:
        if count != self.rules.players:
            raise Refusal(f"{self.name} is for {self.rules.players} players, not {count}.")


@lru_cache(maxsize=1024)
def _read(family: str, record: str) -> Rules:
    """Checking a large board's rules takes longer than playing a wave of matches on it."""
    return registry.read_rules(family, json.loads(record))


def digest_of(family: str, rules: Rules) -> str:
    return hashlib.sha256(json.dumps([family, rules.record()], sort_keys=True).encode()).hexdigest()


def _stock_digest(name: str) -> str:
    family, record = registry.stock_records()[name]
    return digest_of(family, _read(family, json.dumps(record)))


@cache
def familiar_names() -> dict[str, tuple[str, ...]]:
    """By digest, since an Admin may rename a stock game."""
    return {_stock_digest(stock): names for stock, names in familiar.NAMES.items()}


def with_rules(family: str, rules: Rules) -> RuleSet | None:
    return RuleSet.objects.filter(digest=digest_of(family, rules)).first()


def note_fault(rules: Rules, words: str) -> None:
    RuleSet.objects.filter(digest=digest_of(rules.family, rules), fault="").update(fault=words)


@receiver(job_refused)
def _note_a_jobs_fault(refusal: Refusal, **_: Any) -> None:
    if isinstance(refusal, Fault) and refusal.rules:
        note_fault(refusal.rules, str(refusal))


def check_name_is_free(name: str) -> None:
    if holder := RuleSet.find(checked_name(name)):
        raise Refusal(f"There is already a game named {quoted(holder.name)}.")


def check_may_make(creator: Any) -> None:
    if not creator.is_trainer and RuleSet.objects.filter(creator=creator).count() >= GAMES_A_CREATOR:
        raise Refusal(
            f"You have made {GAMES_A_CREATOR} games, which is all that a Creator may. Trainers have no limit."
        )


def save_rule_set(name: str, family: str, record: Mapping[str, Any], creator: Any = None) -> RuleSet:
    """`creator` is an account, or None for the site itself."""
    rules = registry.read_rules(family, record)
    if (family, record) not in registry.stock_records().values():  # the tests try those
        rules.try_out()
    fields = {"family": family, "record": rules.record(), "digest": digest_of(family, rules), "creator": creator}
    with contextlib.suppress(IntegrityError), transaction.atomic():  # a twin may be saved at the same moment
        if creator:
            check_may_make(get_user_model()._default_manager.select_for_update().get(pk=creator.pk))
        if not with_rules(family, rules):
            return RuleSet.objects.create(name=checked_name(name), **fields)
    raise Refusal(f"These are the rules of {quoted(str(with_rules(family, rules)))}.")
