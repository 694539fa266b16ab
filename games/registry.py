"""The families of games. A new one is a package with a `FAMILY`, listed here."""

import functools
import pkgutil
from collections.abc import Mapping
from typing import Any

from common.names import name_key, unknown
from games import azul, fowl, line
from games.interface import Family, Game, Rules

FAMILIES: dict[str, Family] = {family.key: family for family in (line.FAMILY, fowl.FAMILY, azul.FAMILY)}


def read_rules(family: str, record: Mapping[str, Any]) -> Rules:
    if family not in FAMILIES:
        raise unknown("family of games", family, FAMILIES)
    return FAMILIES[family].read(record)


def build(rules: Rules) -> Game:
    return pkgutil.resolve_name(FAMILIES[rules.family].game)(rules)


load = functools.lru_cache(maxsize=64)(build)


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
    raise unknown("stock game", name, records)
