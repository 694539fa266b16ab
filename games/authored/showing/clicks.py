"""How moves are made on a board: by clicking the shapes that stand for their parts in turn, or else by buttons."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from games.authored.language.notation import Part, text_of

Parts = tuple[Part, ...]
_BUTTONS = 40  # more moves than these are chosen a part at a time


class Click(NamedTuple):
    pick: str  # a move's text, or the beginning of one, which ends with a comma
    score: float | None  # of the best move that it leads to
    selected: bool
    accepts: bool  # it is the selected move, so a click makes it
    follows: bool  # it goes on from what has been picked

    @property
    def begins(self) -> bool:
        return self.pick.endswith(",")


def route(move: Parts, clickable: Collection[Parts]) -> list[Parts] | None:
    """The fewest clicks that spell a move."""
    if not move:
        return []
    for end in range(len(move), 0, -1):
        if move[:end] in clickable and (rest := route(move[end:], clickable)) is not None:
            return [move[:end], *rest]
    return None


def _stops_early(clicks: list[Parts], moves: Collection[Parts]) -> bool:
    """Whether the first clicks would make another move."""
    return any(sum(clicks[:count], ()) in moves for count in range(1, len(clicks)))


def arranged(
    offered: Mapping[Parts, float | None], clickable: Collection[Parts], pick: str
) -> tuple[dict[Parts, Click], dict[Parts, Click]]:
    """What a click does on the shapes that stand for each of these parts; and the buttons, by the parts they show."""
    routes = {move: route(move, clickable) for move in offered}
    on_board = {move: clicks for move, clicks in routes.items() if clicks and not _stops_early(clicks, offered)}
    others = [move for move in offered if move not in on_board]
    by_buttons = {move: [move] for move in others}
    if len(others) > _BUTTONS:
        singly: dict[Parts, list[Parts]] = {move: [(part,) for part in move] for move in others}
        by_buttons |= {move: clicks for move, clicks in singly.items() if not _stops_early(clicks, offered)}
    return _clicks(on_board, offered, pick, True), _clicks(by_buttons, offered, pick, False)


def _clicks(
    routes: Mapping[Parts, list[Parts]], scores: Mapping[Parts, float | None], pick: str, in_place: bool
) -> dict[Parts, Click]:
    """On a board a click is known by its own parts, and one that goes on comes before one that begins afresh."""
    leads: dict[tuple[Parts, Parts], list[Parts]] = defaultdict(list)  # by what comes before the click, and its parts
    for move, clicks in routes.items():
        before: Parts = ()
        for click in clicks:
            if not before or pick.startswith(text_of(before) + ","):
                leads[before, click].append(move)
            before += click
    found = {}
    for (before, click), moves in sorted(leads.items(), key=lambda each: len(each[0][0])):
        whole = before + click in routes
        text = text_of(before + click) + ("" if whole else ",")
        best = max((score for move in moves if (score := scores[move]) is not None), default=None)
        selected = pick == text if whole else pick.startswith(text)
        found[click if in_place else before + click] = Click(text, best, selected, selected and whole, bool(before))
    return found
