"""Counts and lists in words, for pages, messages and commands."""

import re
from collections.abc import Sequence

_IRREGULAR = {"person": "people"}


def plural(noun: str) -> str:
    """The plural of an English noun, or of a phrase that ends in one."""
    if noun in _IRREGULAR:
        return _IRREGULAR[noun]
    if noun.endswith(("s", "x", "ch", "sh")):
        return f"{noun}es"
    if re.search("[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return f"{noun}s"


def counted(count: int, noun: str) -> str:
    """A count with its noun, which is given in the singular: "1 match", "1,000 matches"."""
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def listed(names: Sequence[str]) -> str:
    """Some names in a sentence: "Ada", "Ada and Bob", "Ada, Bob and Cy"."""
    *earlier, last = names
    return f"{', '.join(earlier)} and {last}" if earlier else last
