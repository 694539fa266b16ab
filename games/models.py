"""Saved rule sets."""

import hashlib
import json
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse

from common.errors import Refusal
from common.models import Named
from common.names import checked_name, quoted
from games import registry
from games.interface import Game, Rules


class RuleSet(Named):
    """A game. Its rules never change, so that every match replays."""

    noun = "game"
    family = models.CharField(max_length=20, editable=False)
    record = models.JSONField(editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    creator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)

    def get_absolute_url(self) -> str:
        return reverse("game", args=[self.name])

    @cached_property
    def rules(self) -> Rules:
        return _read(self.family, json.dumps(self.record))

    @property
    def engine(self) -> Game:
        return registry.load(self.rules)

    def check_players(self, count: int) -> None:
        if count != self.rules.players:
            raise Refusal(f"{self.name} is for {self.rules.players} players, not {count}.")


@lru_cache(maxsize=1024)
def _read(family: str, record: str) -> Rules:
    """Checking a large board's rules takes longer than playing a wave of matches on it."""
    return registry.read_rules(family, json.loads(record))


def _digest(family: str, rules: Rules) -> str:
    return hashlib.sha256(json.dumps([family, rules.record()], sort_keys=True).encode()).hexdigest()


def with_rules(family: str, rules: Rules) -> RuleSet | None:
    return RuleSet.objects.filter(digest=_digest(family, rules)).first()


def save_rule_set(name: str, family: str, record: Mapping[str, Any], creator: Any = None) -> RuleSet:
    rules = registry.read_rules(family, record)
    if twin := with_rules(family, rules):
        raise Refusal(f"These are the rules of {quoted(twin.name)}.")
    fields = {"family": family, "record": rules.record(), "digest": _digest(family, rules), "creator": creator}
    return RuleSet.objects.create(name=checked_name(name), **fields)
