"""The ways in which a board of pieces is drawn. A game's look follows from its rules, so a new game gets one too."""

import re
from collections.abc import Mapping
from typing import NamedTuple

STONES_FROM = 9  # spaces a side, from which placed pieces stand on the crossings of lines


class Look(NamedTuple):
    style: str  # classes of static/css/looks.css
    names: Mapping[str, str] = {}  # for the colours that it draws as something else

    def reword(self, text: str) -> str:
        """The text, with colours called what they look like."""
        return re.sub(r"\w+", lambda word: self.names.get(word[0], word[0]), text) if self.names else text


WOOD = Look("wood")
CHEQUERED = Look("chequered")
STONES = Look("stones")
FELT = Look("felt")
PAPER = Look("paper", {"black": "X", "white": "O"})
FRAME = Look("frame")
BRIGHT_FRAME = Look("frame bright", {"black": "red", "white": "yellow"})
