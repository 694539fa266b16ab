"""Compare, check and correct the names that people type."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from common.errors import Refusal

MAX_NAME = 40
MAX_TITLE = 120
_ALIKE = 0.65  # the share of their letters that two names must have in common, in order, for one to be a slip
_SHORTEST_PART = 3


def name_key(name: str) -> str:
    """The form in which names are compared: letter case and stray spaces do not count."""
    return " ".join(unicodedata.normalize("NFKC", printable(name)).casefold().split())


def printable(text: str) -> str:
    """The text on one line, without what a terminal or a database would choke on."""
    return "".join(c if _visible(c) else " " if c.isspace() else "\N{REPLACEMENT CHARACTER}" for c in text)


def quoted(text: str) -> str:
    """A user's text, made safe and short enough to stand in a message."""
    shown = printable(text)
    return f'"{shown}"' if len(shown) <= MAX_TITLE else f'"{shown[:MAX_TITLE]}…"'


def checked_title(title: str, limit: int = MAX_TITLE) -> str:
    """A name that may hold spaces, such as a tournament's."""
    title = " ".join(unicodedata.normalize("NFC", title).split())
    if not any(c.isprintable() for c in title):
        raise Refusal("A name cannot be empty.")
    if len(title) > limit:
        raise Refusal(f"A name can have at most {limit} characters; this one has {len(title)}.")
    if printable(title) != title:
        raise Refusal(f"The name {quoted(title)} has an invisible control character.")
    return title


def checked_name(name: str) -> str:
    """A game's or player's name: any script, but no whitespace, asterisk or round bracket."""
    name = checked_title(name, MAX_NAME)
    if any(c in " *()" for c in name):
        raise Refusal(f"The name {quoted(name)} cannot be used: a name has no spaces, *, ( or ).")
    if not name.strip("."):
        raise Refusal("A name needs more than dots.")  # browsers read . and .. in an address as folders
    return name


def made_valid(text: str) -> str:
    """The nearest thing to this text that `checked_name` accepts, with hyphens for spaces. Empty if nothing is left."""
    visible = "".join(c for c in unicodedata.normalize("NFC", text) if _visible(c) or c.isspace())
    name = "-".join(re.findall(r"[^\s*(),]+", visible))[:MAX_NAME].strip("-")
    return unicodedata.normalize("NFC", name) if any(map(str.isalnum, name)) else ""


class FreeNames:
    """Gives out names that differ from those taken and from each other, by numbering the repeats."""

    def __init__(self, taken_keys: Iterable[str]) -> None:
        self.taken = set(taken_keys)
        self.numbers: Counter[str] = Counter()  # the last one tried, by stem

    def take(self, wanted: str) -> str:
        name = wanted
        stem = name_key(self._stem(wanted))
        while name_key(name) in self.taken:
            self.numbers[stem] += 1
            name = f"{self._stem(wanted)}-{self.numbers[stem] + 1}"
        self.taken.add(name_key(name))
        return name

    def could_give(self, wanted: str, name: str) -> bool:
        """Whether the name is the wanted one, or a numbering of it while that is taken."""
        stem, _, number = name.rpartition("-")
        return name == wanted or (stem == self._stem(wanted) and number.isdecimal() and name_key(wanted) in self.taken)

    @staticmethod
    def _stem(name: str) -> str:
        return name[: MAX_NAME - 8]


def unknown(noun: str, name: str, known: Iterable[str]) -> Refusal:
    """The refusal of an unknown name, with the known one that it is a slip for or a part of, if any."""
    by_key = {name_key(candidate): candidate for candidate in known}
    typed = name_key(name)[:MAX_TITLE]
    misspelt = difflib.get_close_matches(typed, by_key, n=1, cutoff=_ALIKE)
    unfinished = [key for key in by_key if len(typed) >= _SHORTEST_PART and typed in key]
    nearest = misspelt or sorted(unfinished, key=len)
    hint = f" Did you mean {quoted(by_key[nearest[0]])}?" if nearest else ""
    return Refusal(f"There is no {noun} named {quoted(name)}.{hint}")


def _visible(character: str) -> bool:
    # Persian and Indic scripts need the two joiners inside words.
    return character.isprintable() or character in "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
