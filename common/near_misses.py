"""Refuse a column or a key that is nearly one of ours. Ignored, it would leave a default in its place."""

import difflib
import re
from collections.abc import Iterable

from common.errors import Refusal
from common.names import MAX_TITLE, name_key, quoted

_ALIKE = 0.75  # two letters swapped in a word of four are this alike
_MOST_NAMED = 10


def squashed(title: str) -> str:
    """The form in which titles are compared: letter case, spaces, hyphens and underscores do not count."""
    return re.sub(r"[\s_-]", "", name_key(title[:MAX_TITLE]))


def misspelling_of(title: str, ours: Iterable[str]) -> str | None:
    by_squashed = {squashed(each): each for each in ours}
    nearest = difflib.get_close_matches(squashed(title), by_squashed, n=1, cutoff=_ALIKE)
    return by_squashed[nearest[0]] if nearest else None


def rewording_of(title: str, ours: Iterable[str]) -> str | None:
    """One of ours that shares a word with the title, as move_time does with "time per move"."""
    words = re.findall(r"[^\W_]+", name_key(title[:MAX_TITLE]))[:8]
    return next((each for each in ours if any(misspelling_of(word, each.split("_")) for word in words)), None)


def refuse(noun: str, meant: dict[str, str | None]) -> None:
    """Refuse those titles that have a likely meaning, all in one message."""
    slips = [
        f"The {noun} {quoted(title)} is not known. Did you mean {quoted(ours)}?"
        for title, ours in meant.items()
        if ours
    ]
    if slips:
        raise Refusal(" ".join([*slips[:_MOST_NAMED], f"Rename or delete {'it' if len(slips) == 1 else 'them'}."]))


def check_keys(given: Iterable[str], ours: Iterable[str]) -> None:
    """Check a JSON object that may have other keys too. Those that it lacks may be there under a wrong name."""
    strays, missing = set(given) - set(ours), set(ours) - set(given)
    if missing:
        refuse("key", {key: misspelling_of(key, missing) or rewording_of(key, missing) for key in sorted(strays)[:100]})
