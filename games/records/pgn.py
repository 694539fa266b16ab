"""Othello in chess's Portable Game Notation, as WTHOR's games are shared: tags in brackets, and then numbered moves."""

import re
from collections.abc import Iterator

from common.errors import Refusal
from games.records import transcript
from games.records.record import AGREED, BY_RULES, BY_WINNER, ON_TIME, RESIGNED, Record, winner_by

TAG = re.compile(
    r'\[[^\S\n]*([a-z]\w{0,40})[^\S\n]*"([^\n\[\]]{0,255}|(?:[^"\\\n]|\\.){0,255})"[^\S\n]*\]', re.IGNORECASE
)
_COMMENT = re.compile(r"\{[^}]*\}?|;.*|^%.*|\$\d+|[!?]", re.MULTILINE)
_SCORE = re.compile(r"(\d{1,3})[-–:](\d{1,3})")
_USUAL_START = re.compile(r"8/8/8/3[a-z]{2}3/3[a-z]{2}3/8/8/8")
_DRAWS = ("1/2-1/2", "½-½")
_CONCEDED = ({0, 1}, {0, 64})  # scores that are awarded. Any other was counted on the board.


def starts(text: str) -> Iterator[int]:
    """A match begins at the first tag after moves, or, if the last had none, where a tag's name comes again."""
    names: set[str] = set()
    end = 0
    for tag in TAG.finditer(text):
        name = tag[1].lower()
        if not names or name in names or _COMMENT.sub("", text[end : tag.start()]).strip():
            names.clear()
            yield tag.start()
        names.add(name)
        end = tag.end()


def read(text: str) -> Record:
    tags = {name.lower(): "".join(value.lower().split()) for name, value in TAG.findall(text)}
    if tags.get("fen") and not _USUAL_START.match(tags["fen"]):
        raise Refusal("The record sets up pieces that Othello does not start with.")
    record = Record(transcript.OTHELLO, transcript.moves_in(_main_line(TAG.sub(" ", text))))
    if tags.get("result") in _DRAWS:
        return record._replace(outcomes=BY_WINNER[None], ending=AGREED)
    if not (score := _SCORE.fullmatch(tags.get("result", ""))):
        return record
    black, white = int(score[1]), int(score[2])
    if black == white == 0:  # some programs write this for a match that goes on
        return record
    ending = RESIGNED if {black, white} in _CONCEDED else BY_RULES
    if "time" in tags.get("termination", ""):
        ending = ON_TIME
    return record._replace(outcomes=BY_WINNER[winner_by(black - white)], ending=ending)


def _main_line(text: str) -> str:
    """The moves without comments, and without the variations in round brackets."""
    depth = 0
    kept = []
    for part in re.split(r"([()])", _COMMENT.sub(" ", text)):
        if part == "(":
            depth += 1
        elif part == ")":
            depth -= 1
        elif not depth:
            kept.append(part)
    if depth:
        raise Refusal("A variation's round brackets do not match.")
    return " ".join(kept)
