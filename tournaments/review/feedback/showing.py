"""What an entry's finished feedback says, on the site and in a page to send."""

import base64
import json
import pkgutil
import re
from collections.abc import Iterator, Sequence
from typing import Any

from django.template.loader import render_to_string

from games import registry
from games.models import RuleSet
from games.position import Position
from players.policies.moves import unpack
from tournaments.contests import standings
from tournaments.models import ContestMatch, Entry, Final
from tournaments.review.analysis import habits
from tournaments.review.analysis.habits import Mistake
from tournaments.review.judges import Credit
from tournaments.review.models import Feedback

SHORT_VIEW = 100  # characters; a position whose view is no longer also has it spelled out
Context = dict[str, Any]


def context(feedback: Feedback) -> Context:
    game = feedback.entry.contest.game
    matches = sum(feedback.reviewed)
    mistakes = [Mistake(*each) for each in feedback.mistakes]
    commonest, costliest = habits.commonest_and_costliest(mistakes)
    return {
        "matches": matches,
        "played": feedback.played,
        "habits": [(each.kind, each.times, 100 * each.loss / matches) for each in habits.habits(mistakes)],
        "sorts": [
            ("Its commonest mistakes", [*_positions(game, commonest)]),
            ("Its costliest mistakes", [*_positions(game, costliest)]),
        ],
        "judge": feedback.judge and Credit(*feedback.judge),
        "all_proved": all(each.proved for each in mistakes),
        "exact": feedback.entry.exact,
        "exact_label": feedback.entry.exact is not None and _exact_label(game),
        "board_template": game.engine.board_template,
    }


def _exact_label(game: RuleSet) -> str:
    return pkgutil.resolve_name(registry.FAMILIES[game.family].exact_mark).label


def _positions(game: RuleSet, mistakes: Sequence[Mistake]) -> Iterator[Context]:
    engine = game.engine
    matches = ContestMatch.objects.in_bulk([each.match for each in mistakes])
    for each in mistakes:
        if each.match not in matches:
            continue
        moves = unpack(matches[each.match].moves)["move"].tolist()
        position = Position.start(engine).after(moves[: each.at])
        view = json.dumps(position.view)
        yield {
            "mistake": each,
            "match": matches[each.match],
            "seat": engine.seat_name(position.mover or 0),
            "played": engine.move_text(moves[each.at]),
            "better": engine.move_text(each.better),
            "board": engine.board(position.state, moves[each.at - 1] if each.at else None, {}, ""),
            "drawing": base64.b64encode(engine.drawing(position.state).encode()).decode(),
            "python": python_line(game, position.history),
            "view": view if len(view) <= SHORT_VIEW else None,
        }


def python_line(game: RuleSet, history: Sequence[str]) -> str:
    """It sets `position` to the one after these moves, with no site."""
    named = game.name if game.is_stock else {"family": game.family, "rules": game.record}
    played = f"functools.reduce(games.Position.play, {[*history]}, games.start({named!r}))"
    return f"import functools, games; position = {played}"


def pages_to_send(final: Final) -> Iterator[tuple[str, str]]:
    """A file's name and its HTML, for each student. A page needs no site, and names no other hand-in."""
    rows = standings.table(final)
    taken: set[str] = set()
    for row in rows:
        entry = Entry.objects.select_related("contest__game").get(pk=row["entry"])
        feedback = Feedback.objects.filter(entry=entry).first()
        shown = {"contest": entry.contest, "row": row, "entries": len(rows), "to_send": True}
        page = render_to_string("review/feedback_file.html", shown | (context(feedback) if feedback else {}))
        for student in row["members"] or [row["name"]]:
            stem = name = re.sub(r"[^\w .-]", "_", student).strip(". ")[:60] or "student"
            for number in range(2, len(taken) + 2):
                name = f"{stem} {number}" if name.casefold() in taken else name
            taken.add(name.casefold())
            yield f"{name}.html", page
