"""A contest's standings: worked out from a final's matches, stored, and read back under today's names."""

import pkgutil
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from games import registry
from players.policies.forfeits import CAUSES
from tournaments.arithmetic import ranks
from tournaments.contests import likeness, pairings, students
from tournaments.models import Contest, ContestMatch, Entry, Final
from tournaments.series.scorecard import Scorecard

REMOVED = "A removed student"
_EXACT_DIGITS = 9  # beyond these, two exact marks differ only by rounding
_SIDES = (
    ("entry", "seat", "outcome", "cut_short", "seconds", "decisions"),
    ("opponent", "opponent_seat", "opponent_outcome", "opponent_cut_short", "opponent_seconds", "opponent_decisions"),
)
_OF_THE_MATCH = "number", "fingerprint", "forfeit_seat", "cause", "reason"
_LIKENESSES = "same_code", "same_play"
# Older finals were stored without these.
_DEFAULTS: dict[str, Any] = {
    "bytes": None,
    "seconds_a_move": None,
    "agent": None,
    "other_agents": [],
    "late": False,
    "remote": False,
}

# With the keys that `contest --json` gives, and the ids of its `student`, of all its `students` and of its `entry`.
Row = dict[str, Any]
IDS = "student", "students", "entry"


@dataclass
class _EntryResults:
    against: defaultdict[int, Scorecard] = field(default_factory=lambda: defaultdict(Scorecard))  # by opponent
    games: set[tuple[int, int, int]] = field(default_factory=set)  # those that differ
    plays: Counter[int] = field(default_factory=Counter)  # see `likeness.Plays`
    seconds: float = 0
    decisions: int = 0

    @property
    def total(self) -> Scorecard:
        return sum(self.against.values(), Scorecard())


def _results_of(contest: Contest, matches: QuerySet[ContestMatch]) -> defaultdict[int, _EntryResults]:
    found: defaultdict[int, _EntryResults] = defaultdict(_EntryResults)
    round_size = pairings.round_size(contest)
    for own, other in (_SIDES, _SIDES[::-1]):
        for values in matches.values_list(*own, *other[:2], *_OF_THE_MATCH).iterator():
            entry, seat, outcome, cut_short, seconds, decisions, opponent, opponent_seat = values[:8]
            number, fingerprint, forfeit_seat, cause, reason = values[8:]
            results = found[entry]
            results.games.add((opponent, seat, fingerprint))
            results.plays[opponent] += hash((number // round_size, seat, opponent_seat, fingerprint))
            results.seconds += seconds or 0
            results.decisions += decisions or 0
            card = results.against[opponent]
            card.outcomes[outcome] += 1
            card.cut_short += cut_short
            if forfeit_seat == seat:
                card.add_forfeit(cause, reason)
    return found


def work_out(contest: Contest) -> Final:
    """Everyone has met everyone equally often, so the share of the points ranks them as a rating would."""
    assert contest.frozen is not None, "no final has begun"
    found = _results_of(contest, pairings.final_matches(contest))
    bots = contest.references()
    teams = students.teams(contest)
    played = list(contest.entries.filter(in_final=True).select_related("player"))
    hand_ins: defaultdict[tuple[int, ...], list[Row]] = defaultdict(list)
    for entry in played:
        hand_ins[teams[entry.student_id or 0]].append(_row(entry, found[entry.pk], bots))
    loading = [agents for agents in hand_ins.values() if not all(row["problem"] for row in agents)]
    by_exact = bool(loading) and all(any(row["exact"] is not None for row in agents) for agents in loading)
    alike = _alike(played, found)
    rows = [_best_of(team, agents, by_exact, alike) for team, agents in hand_ins.items()]
    if loading:
        for row, rank in zip(rows, ranks.ranks([_merit(row, by_exact) for row in rows]), strict=True):
            row["rank"] = rank
        rows.sort(key=lambda row: row["rank"])
    cut_short = {bot.name: found[bot.pk].total.cut_short for bot in bots}
    began = contest.frozen
    return Final(
        contest=contest, began=began, matches=contest.matches, by_exact=by_exact, rows=rows, bots_cut_short=cut_short
    )


def _alike(played: list[Entry], found: Mapping[int, _EntryResults]) -> dict[str, dict[int, set[int]]]:
    """For each likeness, the students who share it with each entry. Two that mostly forfeit have no play to compare."""
    owners = {entry.pk: entry.student_id or 0 for entry in played}
    totals = {pk: found[pk].total for pk in owners}
    plays = {pk: found[pk].plays for pk, total in totals.items() if 2 * total.causes.total() < total.matches}
    same_code = likeness.with_same_code({entry.pk: entry.code_digest for entry in played})
    return {
        kind: {pk: {owners[each] for each in group} for pk, group in groups.items()}
        for kind, groups in zip(_LIKENESSES, (same_code, likeness.with_same_play(plays)), strict=True)
    }


def _best_of(team: tuple[int, ...], agents: list[Row], by_exact: bool, alike: dict[str, dict[int, set[int]]]) -> Row:
    """A hand-in is marked by the best of its agents."""
    best, *others = sorted(agents, key=lambda row: -_merit(row, by_exact))
    shown = "agent", "score", "exact", "bytes", "seconds_a_move", "forfeit_reason", "problem"
    row = best | {"students": team, "other_agents": [{key: other[key] for key in shown} for other in others]}
    for kind, sharing in alike.items():
        row[kind] = sorted({student for agent in agents for student in sharing.get(agent["entry"], ())} - {*team})
    return row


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
        "agent": entry.agent or None,
        "bytes": entry.size,
        "seconds_a_move": results.seconds / results.decisions if results.decisions else None,
        "late": entry.late,
        "remote": entry.is_remote,
    }


def _merit(row: Row, by_exact: bool) -> float:
    if row["problem"]:
        return -1
    return round(row["exact"] or 0, _EXACT_DIGITS) if by_exact else row["score"] or 0


def table(final: Final) -> list[Row]:
    """Best first. PostgreSQL does not keep the order of a JSON object's keys, so the order is given to them here."""
    names = students.names(final.contest)
    bots = [bot.name for bot in final.contest.references()]
    possible = _possible_ranks(final)
    stored = [{"students": [row["student"]]} | _DEFAULTS | row for row in final.rows]
    labels = {row["student"]: students.joined_names(row["students"], names) or REMOVED for row in stored}
    rows = [
        {"name": labels[row["student"]], "members": [names[each] for each in row["students"] if each in names]}
        | row
        | {kind: sorted(labels[each] for each in row.get(kind, ())) for kind in _LIKENESSES}
        | {
            "possible_ranks": possible.get(place),
            "forfeits": {cause: row["forfeits"][cause] for cause in CAUSES},
            "against": {bot: row["against"][bot] for bot in bots},
            "exact_against": {bot: row["exact_against"].get(bot) for bot in bots},
        }
        for place, row in enumerate(stored)
    ]
    return sorted(rows, key=lambda row: (row["rank"] or 0, row["name"]))


def likeness_words(rows: list[Row]) -> list[str]:
    """A sentence for each set of hand-ins with the same code, and for each other set with the same play."""
    code, play = ({tuple(sorted([row["name"], *row[kind]])) for row in rows if row[kind]} for kind in _LIKENESSES)
    sentences = [f"The same code, apart from names, comments and layout: {', '.join(each)}." for each in sorted(code)]
    return sentences + [f"The same moves in every match: {', '.join(each)}." for each in sorted(play - code)]


def time_words(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    milliseconds = 1000 * seconds
    return f"{milliseconds:.2f} ms" if milliseconds < 10 else f"{milliseconds:,.0f} ms"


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
    against = _results_of(entry.contest, entry.matches.filter(final=False))[entry.pk].against
    return [
        {"name": bot.name, "score": against[bot.pk].score, **against[bot.pk].counts()}
        for bot in entry.contest.references()
        if bot.pk in against
    ]
