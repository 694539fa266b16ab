"""Connect4 as solvers write it: a digit for each move's stack, from 1, and perhaps a score after them."""

import re

from common.errors import Refusal
from games.records.record import Record, in_a_row_on_stacks

_CONNECT4 = in_a_row_on_stacks(7, 6, 4)._replace(sides=())  # the format does not give the board's size
_APART = re.compile(r"[\s,;]+")


def read(text: str) -> Record:
    words = _APART.split(text.replace('"', "").strip(" \t,;"))
    if len(words) == 2 and re.fullmatch(r"[-+]?\d+", words[1]):
        del words[1]
    if not "".join(words).isdecimal() or (len(words) > 1 and max(map(len, words)) > 1):
        raise Refusal("A line of digits holds one match, such as 4545454, and at most a score after it.")
    return Record(_CONNECT4, [*"".join(words)])
