"""A rule set as a JSON file."""

import json
from typing import Any

from games import registry
from games.models import RuleSet, save_rule_set


def described(game: RuleSet) -> dict[str, Any]:
    rules = game.rules
    return {
        "name": game.name,
        "family": game.family,
        "players": rules.players,
        "rules": rules.record(),
        "words": rules.words(),
    }


def exported(game: RuleSet) -> bytes:
    return json.dumps(described(game), indent=2).encode() + b"\n"


def import_rule_set(name: str, text: str, creator: Any) -> RuleSet:
    return save_rule_set(name, *registry.family_and_record(registry.parsed(text)), creator)
