"""What the page of a finished review shows."""

import contextlib
from collections.abc import Mapping
from typing import Any

from common.errors import Refusal
from common.web import number_in
from games.outcomes import OUTCOME_NAMES
from games.position import Position
from players.policies.reasons import Certainties
from tournaments.record import story
from tournaments.record.story import Bookmark
from tournaments.review.analysis import words
from tournaments.review.analysis.findings import BLUNDER, INACCURACY, MARKS, MISTAKE, Finding, Findings
from tournaments.review.judges import Credit
from tournaments.review.models import Review
from tournaments.review.views.chart import chart
from tournaments.review.views.subjects import Subject

SIGNS = {INACCURACY: "?!", MISTAKE: "?", BLUNDER: "??"}
Context = dict[str, Any]


def context(subject: Subject, review: Review, asked: Mapping[str, str]) -> Context:
    """`asked` may have `at`, the moves made; and for a marked move `try` with a `pick`, `better`, or `then`."""
    found = Findings.restored(review.findings)
    engine = subject.played.game.engine
    moves = subject.played.moves
    shown: Context = {"headline": words.headline(found, engine, subject.names, subject.own)}
    if not found.moves:
        return shown
    start = Position.start(engine)
    told = story.episodes(engine, moves, story.movers(start, moves))
    leading = words.leading(found, subject.own)
    at = number_in(asked.get("at", ""))
    if at is None:
        at = leading.at + 1 if leading else len(moves)
    place = Bookmark.near(told, at)
    finding = found.moves[place.number - 1] if place.number else None
    below = next(iter(subject.own or found.losers), 0)
    ends = [each.end for each in told if each.move]
    shown |= {
        "place": place,
        "chart": chart(found, told, place.at, subject.names, below),
        "chairs": [_chair(subject, found, seat, ends, place.at) for seat in found.seats],
        "history": [
            {"episode": episode, "mark": each.mark, "sign": SIGNS.get(each.mark or "")}
            for episode, each in zip((each for each in told if each.move), found.moves, strict=True)
        ],
        "leading": leading and {"at": ends[leading.number - 1], "name": subject.names[leading.seat]},
        "luck": words.luck_and_skill(found, below, subject.names[below]) if found.has_luck else None,
        "judge": Credit(*review.judge),
        "proved": sum(each.proved for each in found.moves),
        "estimated": sum(not each.proved for each in found.moves),
        "board_template": engine.board_template,
    }
    shown |= _board(start, moves[: place.back], moves[place.back : place.at])
    if finding:
        shown |= _move(subject, found, finding, place)
    if finding and finding.mark:
        earlier = moves[: finding.at]
        if place.at > finding.at + 1:  # what chance then brought would hide what there was to choose from
            shown |= _choice(start.after(earlier), earlier, engine.move_text(finding.move))
        shown |= _variation(start.after(earlier), earlier, finding, asked)
    return shown


def _board(start: Position, earlier: list[int], recent: list[int]) -> Context:
    made = earlier + recent
    state = start.after(made).state
    return {"board": start.game.board(state, made[-1] if made else None, {}, ""), "recent": recent, "still": True}


def _choice(position: Position, earlier: list[int], pick: str) -> Context:
    """The board with every legal move on offer."""
    offered = dict.fromkeys(position.legal.tolist())
    board = position.game.board(position.state, earlier[-1] if earlier else None, offered, pick)
    return {"board": board, "recent": earlier[-1:]}


def _chair(subject: Subject, found: Findings, seat: int, ends: list[int], at: int) -> Context:
    """Each count of marks leads to the seat's next move that has that mark."""
    counts = []
    for mark in MARKS:
        places = [ends[each.number - 1] for each in found.marked(seat) if each.mark == mark]
        following = next((each for each in places if each > at), next(iter(places), None))
        counts.append({"mark": mark, "count": len(places), "at": following})
    return {
        "name": subject.names[seat],
        "seat": subject.played.game.engine.seat_name(seat),
        "outcome": OUTCOME_NAMES[found.outcomes[seat]] if found.outcomes else None,
        "accuracy": found.accuracy(seat),
        "counts": counts,
        "marked": len(found.marked(seat)),
        "luck": 100 * found.luck(seat),
        "choices": -100 * found.given_away(seat),
    }


def _move(subject: Subject, found: Findings, finding: Finding, place: Bookmark) -> Context:
    text = subject.played.game.engine.move_text
    luck = found.chances[place.at][finding.seat] - finding.after if place.at > finding.at + 1 else 0
    return {
        "finding": finding,
        "mover": subject.names[finding.seat],
        "played": text(finding.move),
        "verdict": words.verdict(finding),
        "then_luck": f"Then luck {'added' if luck > 0 else 'took'} {words.points(luck)}." if abs(luck) > 0.005 else "",
        "better": None if finding.better is None else text(finding.better),
        "punishment": [*map(text, finding.punishment)],
    }


def _variation(position: Position, earlier: list[int], finding: Finding, asked: Mapping[str, str]) -> Context:
    """The board in place of the match's own, if one is asked for. `position` is the one before the marked move."""
    assert finding.better is not None
    if "try" in asked:
        return _trying(position, earlier, finding, asked.get("pick") or asked.get("look", ""))
    if "better" in asked:
        return _board(position, [], [finding.better]) | {"variation": "better"}
    if steps := min(number_in(asked.get("then", "")) or 0, len(finding.punishment)):
        *line, last = finding.move, *finding.punishment[:steps]
        return _board(position, line, [last]) | {"variation": steps}
    return {}


def _trying(position: Position, earlier: list[int], finding: Finding, pick: str) -> Context:
    """The visitor looks for the better move. A pick may be half of one, such as a piece that has been picked up."""
    game = position.game
    move = None
    with contextlib.suppress(Refusal):
        move = position.read(pick) if pick else None
    if move is None:
        return _choice(position, earlier, pick) | {"trying": True, "still": False, "own": {"seat": finding.seat}}
    option = next(each for each in finding.options if each.move == move)
    tried = {
        "move": game.move_text(move),
        "right": finding.is_mended_by(option),
        "words": words.of_a_try(finding, option),
        "reasons": finding.reasons if move == finding.better else Certainties(position).of(move),
    }
    return _board(position, [], [move]) | {"trying": True, "tried": tried}
