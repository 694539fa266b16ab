"""A rule set as a JSON file."""

import json
from typing import Any

from common.errors import Refusal
from common.names import name_key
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
    """Only `family` and `rules` are read. The other keys of an export follow from them."""
    try:
        given = json.loads(text)
    except (ValueError, RecursionError) as error:
        where = f": {error.msg}, on line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise Refusal(f"The file is not JSON{where}." if text.strip() else "The file is empty.") from None
    if not (isinstance(given, dict) and isinstance(given.get("family"), str) and isinstance(given.get("rules"), dict)):
        raise Refusal('A rule set is an object with a "family", such as "line", and its "rules".')
    return save_rule_set(name, name_key(given["family"]), given["rules"], creator)
