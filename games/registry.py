"""The families of games. A new one is a package with a `FAMILY`, listed here."""

import functools
import json
import os
import pkgutil
from collections.abc import Mapping
from typing import Any

from common import near_misses, readiness
from common.errors import Refusal
from common.files import read_text
from common.names import name_key, quoted, unknown
from games import azul, familiar, fowl, grid, line
from games.authored import family as authored
from games.interface import Family, Game, Rules

FAMILIES: dict[str, Family] = {package.FAMILY.key: package.FAMILY for package in (line, fowl, azul, grid, authored)}


def read_rules(family: str, record: Mapping[str, Any]) -> Rules:
    if family not in FAMILIES:
        raise unknown("family of games", family, FAMILIES)
    return FAMILIES[family].read(record)


def parsed(text: str) -> Any:
    """The JSON in a rule set's file; or the like, for a file in a family's own language."""
    if text.strip() and not text.lstrip().startswith(("{", "[")):
        for key, family in FAMILIES.items():
            if record := family.from_text(text):
                return {"family": key, "rules": record}
        raise Refusal(
            "The file is not a rule set. Export, on a game's page, makes one, as JSON; or write one in Python."
        )
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        where = f": {error.msg}, on line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise Refusal(f"The file is not JSON{where}." if text.strip() else "The file is empty.") from None


def family_and_record(given: Any) -> tuple[str, dict[str, Any]]:
    """Only `family` and `rules` are read. A rule that stands beside them would be lost, so it is refused."""
    if not (isinstance(given, dict) and isinstance(given.get("family"), str) and isinstance(given.get("rules"), dict)):
        raise Refusal('A rule set is an object with a "family", such as "line", and its "rules".')
    family = name_key(given["family"])
    record = given["rules"]
    if family in FAMILIES:
        _check_other_keys(given, FAMILIES[family])
    return family, record


def _check_other_keys(given: dict[str, Any], family: Family) -> None:
    """An export also has a name, words and the number of players, which follow from its rules."""
    strays = [str(key) for key in given if key not in ("family", "rules", "name", "words", "players")]
    rule_names = family.read(next(iter(family.stock.values()))).record() if strays else {}
    for key in strays[:100]:
        if rule := near_misses.misspelling_of(key, [*rule_names, "players"]):
            raise Refusal(f'{quoted(key)} stands beside "rules". Put it inside them, as {quoted(rule)}.')
    if "players" in given and given["players"] != (players := family.read(given["rules"]).players):
        raise Refusal(f'The rules are for {players} players, which "players" beside them contradicts. Put it inside.')


def build(rules: Rules) -> Game:
    readiness.require(rules.family)
    return pkgutil.resolve_name(FAMILIES[rules.family].game)(rules)


_built = functools.lru_cache(maxsize=64)(build)


def load(rules: Rules) -> Game:
    readiness.require(rules.family)
    return _built(rules)


def picture(rules: Rules) -> str:
    return FAMILIES[rules.family].picture(rules)


def stock_records() -> dict[str, tuple[str, Mapping[str, Any]]]:
    """Each stock game's family and record, by name."""
    return {name: (key, record) for key, family in FAMILIES.items() for name, record in family.stock.items()}


def stock_game(name: str) -> Game:
    records = stock_records()
    for known, (family, record) in records.items():
        if name_key(known) == name_key(name):
            return load(read_rules(family, record))
    if known_as := familiar.stock_name(name):
        return stock_game(known_as)
    raise unknown("stock game", name, records)


def given_game(given: str | os.PathLike[str] | Mapping[str, Any]) -> Game:
    """From a stock game's name, a rule set's file, or what such a file holds."""
    if isinstance(given, str):
        is_stock = name_key(given) in map(name_key, stock_records())
        if is_stock or not (given.lower().endswith((".json", ".py")) or os.path.isfile(given)):  # noqa: PTH113 (it never raises)
            return stock_game(given)
    if not isinstance(given, str | os.PathLike):
        return load(read_rules(*family_and_record(given)))
    rules = read_rules(*family_and_record(parsed(read_text(os.fspath(given)))))
    rules.try_out()
    return load(rules)
