"""Tell a file's format by its text, split it into records, and read each with its format's reader."""

import json
import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

from common.errors import Refusal
from games.records import connectx, digits, ggf, pgn, psq, sgf, transcript
from games.records.record import Described, Record

MAX_RECORD = 1_000_000  # characters of one match, unless it is JSON
KNOWN = "SGF, PGN, GGF, Gomocup's PSQ, a Kaggle episode, a line of Othello moves or Connect4 digits, or JSON Lines"

Span = tuple[int, int]

_SGF_PART = re.compile(rf"(?:{sgf.VALUE}|[^()\[]+)+|[()]", re.DOTALL)  # a run of values and text, or one round bracket
_JSON_GAP = re.compile(r"[\s,]*")
_UNNAMED = Described('a line with no "game"')


def split(text: str) -> Iterator[tuple[int, str]]:
    """Each record's text, after the number of the line on which it begins."""
    if not text.strip():
        raise Refusal("The file is empty.")
    line = 1
    counted = 0
    for start, end in _spans(text):
        line = line + text.count("\n", counted, start)
        counted = start
        yield line, text[start:end]


def read(text: str) -> Record:
    """Read one record of any format."""
    text = text.strip()
    if len(text) > MAX_RECORD and text[0] != "{":
        raise Refusal(f"The match has more than {MAX_RECORD:,} characters.")
    if sgf.START.match(text):
        return ggf.read(text) if ggf.MARK.search(text) else sgf.read(text)
    if pgn.TAG.match(text):
        return pgn.read(text)
    if psq.START.match(text):
        return psq.read(text)
    if not text.startswith(("{", "[")) and transcript.is_one(text):
        return transcript.read(text)
    if text.lstrip('"')[:1].isdecimal():
        return digits.read(text)
    if not text.startswith(("{", "[")):
        raise Refusal(f"This is not a match in any known format: {KNOWN}.")
    try:
        given = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The line is not JSON: {getattr(error, 'msg', 'it is too large')}.") from None
    return _read_object(given)


def _read_object(given: Any) -> Record:
    if isinstance(given, dict) and "steps" in given and "game" not in given:
        return connectx.read(given)
    if not isinstance(given, dict) or not isinstance(given.get("game", ""), str):
        raise Refusal('A line must be an object with a "game" name and a list of "moves".')
    return Record(given.get("game", _UNNAMED), (), given=given)


def _spans(text: str) -> Iterator[Span]:
    first = len(text) - len(text.lstrip())
    if text[first] in "{[" and not pgn.TAG.match(text, first):
        return _json_values(text, first) or _lines(text)
    if starts := [found.start() for found in psq.START.finditer(text)]:
        return pairwise(chain(starts, [len(text)]))
    tree = sgf.START.search(text)
    if pgn.TAG.search(text, 0, tree.start() if tree else len(text)):
        return pairwise(chain(pgn.starts(text), [len(text)]))
    return _game_trees(text) if tree else _lines(text)


def _lines(text: str) -> Iterator[Span]:
    return (found.span() for found in re.finditer(r"\S.*", text))


def _json_values(text: str, first: int) -> Iterator[Span] | None:
    """The one object that the text is, or the objects in its one list. None for JSON Lines."""
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        indented = text[first:].partition("\n")[0].strip() in ("{", "[", "[{") and '"steps"' in text
        if indented and isinstance(error, json.JSONDecodeError):
            raise Refusal(f"The file is not JSON: {error.msg}, on line {error.lineno}.") from None
        return None
    if isinstance(whole, dict):
        return iter([(first, len(text))])
    return _items(text, first + 1, len(whole)) if whole and isinstance(whole[0], dict) else None


def _items(text: str, end: int, count: int) -> Iterator[Span]:
    decoder = json.JSONDecoder()
    for _ in range(count):
        start = gap.end() if (gap := _JSON_GAP.match(text, end)) else end
        yield start, (end := decoder.raw_decode(text, start)[1])


def _game_trees(text: str) -> Iterator[Span]:
    """SGF's outermost brackets. One that is not closed takes the rest of the file, and is refused when it is read."""
    end = 0
    while found := sgf.START.search(text, end):
        depth = 0
        end = len(text)
        for part in _SGF_PART.finditer(text, found.start(), found.start() + MAX_RECORD):
            if not (depth := depth + (part[0] == "(") - (part[0] == ")")):
                end = part.end()
                break
        yield found.start(), end
