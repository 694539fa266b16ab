"""A contest's standings, worked out from all of its results at once, and its gradebook."""

import pkgutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from common.files.sheets import Sheet
from common.intervals import wilson
from games import registry
from games.outcomes import DRAW, LOSE, WIN
from players.policies.forfeits import CAUSES
from tournaments.models import Contest, ContestMatch, Entry, Student

PRACTICE_ROUNDS = 3  # in a round, an entry takes every seat against each reference bot
_SIDES = ("entry", "seat", "outcome"), ("opponent", "opponent_seat", "opponent_outcome")


@dataclass
class Results:
    """One entry's."""

    outcomes: dict[int, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))  # by opponent
    games: set[tuple[int, int, int]] = field(default_factory=set)  # those that differ
    forfeits: dict[str, int] = field(default_factory=lambda: dict.fromkeys(CAUSES, 0))
    reasons: Counter[str] = field(default_factory=Counter)

    def score(self, opponent: int | None = None) -> float:
        """Wins and half the draws, as a share of its matches: against one opponent, or all."""
        counts = self.total if opponent is None else self.outcomes[opponent]
        return (counts[WIN] + counts[DRAW] / 2) / (counts.total() or 1)

    @property
    def total(self) -> Counter[int]:
        return sum(self.outcomes.values(), Counter())


def practice_matches(contest: Contest) -> int:
    """Against each reference bot."""
    return PRACTICE_ROUNDS * contest.game.rules.players


def results_of(matches: QuerySet[ContestMatch]) -> dict[int, Results]:
    found: dict[int, Results] = defaultdict(Results)
    for own, other in (_SIDES, _SIDES[::-1]):
        rows = matches.values_list(*own, other[0], "fingerprint", "forfeit_seat", "cause", "reason")
        for entry, seat, outcome, opponent, fingerprint, forfeit_seat, cause, reason in rows.iterator():
            results = found[entry]
            results.outcomes[opponent][outcome] += 1
            results.games.add((opponent, seat, fingerprint))
            if forfeit_seat == seat:
                results.forfeits[cause] += 1
                results.reasons[reason] += 1
    return found


def compute(contest: Contest) -> list[dict[str, Any]]:
    """Best first. Everyone has met everyone equally often, so the share of the points ranks them as a rating would."""
    found, bots = results_of(ContestMatch.objects.filter(entry__contest=contest, final=True)), contest.references()
    frozen = list(contest.entries.filter(in_final=True))
    merits = {entry: (bool(entry.loads), found[entry.pk].score()) for entry in frozen}
    rows = []
    for entry in frozen:
        results, matches = found[entry.pk], found[entry.pk].total.total()
        rows.append(
            {
                "name": entry.name,
                "rank": 1 + sum(merit > merits[entry] for merit in merits.values()),
                "score": results.score(),
                "interval": wilson(results.score() * matches, matches, len(results.games))
                if entry.loads
                else (0.0, 0.0),
                "matches": matches,
                "forfeits": results.forfeits,
                "forfeit_reason": max(sorted(results.reasons), key=results.reasons.__getitem__, default=None),
                "against": {bot.name: results.score(bot.pk) for bot in bots},
                "exact": entry.exact,
                "problem": entry.problem or None,
                "student": entry.student_id,
            }
        )
    return sorted(rows, key=lambda row: (row["rank"], row["name"]))


def practice_table(entry: Entry) -> list[dict[str, Any]]:
    results = results_of(entry.matches.filter(final=False))[entry.pk]
    return [
        {
            "name": bot.name,
            "won": counts[WIN],
            "drawn": counts[DRAW],
            "lost": counts[LOSE],
            "score": results.score(bot.pk),
        }
        for bot in entry.contest.references()
        if (counts := results.outcomes[bot.pk])
    ]


def exact_label(contest: Contest) -> str | None:
    """The heading of the exact mark, if anyone has one."""
    if not any(row["exact"] is not None for row in contest.standings):
        return None
    return pkgutil.resolve_name(registry.FAMILIES[contest.game.family].exact_mark).label


def gradebook(contest: Contest) -> Sheet:
    """A row for every student, best first."""
    bots, exact = [bot.name for bot in contest.references()], exact_label(contest)
    header = ["name", "address", "rank", "score", *(f"against {bot}" for bot in bots), *["exact"] * bool(exact)]
    return Sheet([*header, "forfeits", "problem"], list(_grades(contest, bots, bool(exact))))


def _grades(contest: Contest, bots: list[str], exact: bool) -> Iterator[list[Any]]:
    students = contest.students.in_bulk()
    late = set(contest.entries.filter(created__gt=contest.frozen or contest.created).values_list("student", flat=True))
    for row in contest.standings:
        student = students.pop(row["student"])
        scores = [row["score"], *(row["against"][bot] for bot in bots), *[row["exact"]] * exact]
        notes = row["problem"], row["forfeit_reason"], _unmarked(student) if student.pk in late else None
        figures = [None if score is None else round(score, 6) for score in scores]
        yield [
            student.name,
            student.email,
            row["rank"],
            *figures,
            sum(row["forfeits"].values()),
            " ".join(filter(None, notes)),
        ]
    for student in sorted(students.values(), key=lambda each: (each.name.casefold(), each.email)):
        yield [student.name, student.email, *[None] * (3 + len(bots) + exact), _unmarked(student)]


def _unmarked(student: Student) -> str:
    return "The last hand-in has not played in a final." if student.entries.exists() else "Nothing was handed in."
