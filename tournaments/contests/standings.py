"""A contest's standings: worked out from a final's matches, stored, and read back under today's names."""

import pkgutil
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from games import registry
from players.policies.forfeits import CAUSES
from tournaments.arithmetic import ranks
from tournaments.contests import pairings, students
from tournaments.models import Contest, ContestMatch, Entry, Final
from tournaments.series.scorecard import Scorecard

REMOVED = "A removed student"
_EXACT_DIGITS = 9  # beyond these, two exact marks differ only by rounding
_SIDES = (
    ("entry", "seat", "outcome", "cut_short"),
    ("opponent", "opponent_seat", "opponent_outcome", "opponent_cut_short"),
)

Row = dict[str, Any]  # with the keys that `contest --json` gives, and the ids of its `student` and `entry`


@dataclass
class _EntryResults:
    against: defaultdict[int, Scorecard] = field(default_factory=lambda: defaultdict(Scorecard))  # by opponent
    games: set[tuple[int, int, int]] = field(default_factory=set)  # those that differ

    @property
    def total(self) -> Scorecard:
        return sum(self.against.values(), Scorecard())


def _results_of(matches: QuerySet[ContestMatch]) -> defaultdict[int, _EntryResults]:
    found: defaultdict[int, _EntryResults] = defaultdict(_EntryResults)
    for own, other in (_SIDES, _SIDES[::-1]):
        rows = matches.values_list(*own, other[0], "fingerprint", "forfeit_seat", "cause", "reason")
        for entry, seat, outcome, cut_short, opponent, fingerprint, forfeit_seat, cause, reason in rows.iterator():
            found[entry].games.add((opponent, seat, fingerprint))
            card = found[entry].against[opponent]
            card.outcomes[outcome] += 1
            card.cut_short += cut_short
            if forfeit_seat == seat:
                card.add_forfeit(cause, reason)
    return found


def work_out(contest: Contest) -> Final:
    """Everyone has met everyone equally often, so the share of the points ranks them as a rating would."""
    assert contest.frozen is not None, "no final has begun"
    found = _results_of(pairings.final_matches(contest))
    bots = contest.references()
    rows = [_row(entry, found[entry.pk], bots) for entry in contest.entries.filter(in_final=True)]
    loading = [row for row in rows if not row["problem"]]
    by_exact = bool(loading) and all(row["exact"] is not None for row in loading)
    if loading:
        for row, rank in zip(rows, ranks.ranks([_merit(row, by_exact) for row in rows]), strict=True):
            row["rank"] = rank
        rows.sort(key=lambda row: row["rank"])
    cut_short = {bot.name: found[bot.pk].total.cut_short for bot in bots}
    began = contest.frozen
    return Final(
        contest=contest, began=began, matches=contest.matches, by_exact=by_exact, rows=rows, bots_cut_short=cut_short
    )


def _score(card: Scorecard) -> float | None:
    return card.score if card.matches else None


def _row(entry: Entry, results: _EntryResults, bots: list[Entry]) -> Row:
    total = results.total
    return {
        "student": entry.student_id,
        "entry": entry.pk,
        "rank": None,
        "score": _score(total) if entry.loads else 0.0,
        "interval": total.interval(len(results.games)) if entry.loads else (0.0, 0.0),
        "matches": total.matches,
        "forfeits": total.forfeits(),
        "forfeit_reason": max(sorted(total.reasons), key=total.reasons.__getitem__, default=None),
        "cut_short": total.cut_short,
        "against": {bot.name: _score(results.against[bot.pk]) for bot in bots},
        "exact": entry.exact,
        "exact_against": entry.exact_against or {},
        "problem": entry.problem or None,
    }


def _merit(row: Row, by_exact: bool) -> float:
    if row["problem"]:
        return -1
    return round(row["exact"], _EXACT_DIGITS) if by_exact else row["score"] or 0


def table(final: Final) -> list[Row]:
    """Best first. PostgreSQL does not keep the order of a JSON object's keys, so the order is given to them here."""
    names = students.names(final.contest)
    bots = [bot.name for bot in final.contest.references()]
    possible = _possible_ranks(final)
    rows = [
        {"name": names.get(row["student"], REMOVED)}
        | row
        | {
            "possible_ranks": possible.get(place),
            "forfeits": {cause: row["forfeits"][cause] for cause in CAUSES},
            "against": {bot: row["against"][bot] for bot in bots},
            "exact_against": {bot: row["exact_against"].get(bot) for bot in bots},
        }
        for place, row in enumerate(final.rows)
    ]
    return sorted(rows, key=lambda row: (row["rank"] or 0, row["name"]))


def _possible_ranks(final: Final) -> dict[int, tuple[int, int]]:
    """By place in the stored rows. An exact mark leaves no doubt, and nor does a failure to load."""
    possible = {place: (row["rank"], row["rank"]) for place, row in enumerate(final.rows) if row["rank"]}
    if not final.by_exact:
        intervals = {place: row["interval"] for place, row in enumerate(final.rows) if not row["problem"]}
        possible |= dict(zip(intervals, ranks.possible_ranks(list(intervals.values())), strict=True))
    return possible


def in_doubt(rows: list[Row]) -> int:
    """How many of the ranks cannot be told apart from another."""
    return sum(len(set(row["possible_ranks"] or ())) > 1 for row in rows)


def exactly_known_bots(rows: list[Row]) -> list[str]:
    """The reference bots against which somebody has an exact chance."""
    bots = rows[0]["exact_against"] if rows else ()
    return [bot for bot in bots if any(row["exact_against"][bot] is not None for row in rows)]


def exact_label(final: Final) -> str | None:
    """The heading of the exact mark, if anyone has one."""
    if all(row["exact"] is None for row in final.rows):
        return None
    return pkgutil.resolve_name(registry.FAMILIES[final.contest.game.family].exact_mark).label


def bots_cut_short(final: Final) -> dict[str, int]:
    return {bot.name: final.bots_cut_short.get(bot.name, 0) for bot in final.contest.references()}


def practice_table(entry: Entry) -> list[dict[str, Any]]:
    against = _results_of(entry.matches.filter(final=False))[entry.pk].against
    return [
        {"name": bot.name, "score": against[bot.pk].score, **against[bot.pk].counts()}
        for bot in entry.contest.references()
        if bot.pk in against
    ]
