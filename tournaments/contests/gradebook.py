"""A contest's gradebook: a row for every student, with the marks of one final."""

from typing import Any

from common.files.sheets import Sheet
from tournaments.contests import entries, standings, students
from tournaments.models import Contest, Final

NOT_PLAYED = "The last hand-in has not played in this final."
NOTHING = "Nothing was handed in."
_DIGITS = 6


def gradebook(contest: Contest, final: Final | None) -> Sheet:
    """Best first, and then those with no mark by name."""
    rows = standings.table(final) if final else []
    exact = ["exact"] if any(row["exact"] is not None for row in rows) else []
    header = ["name", "address", "rank", "score", *(f"against {bot.name}" for bot in contest.references()), *exact]
    header += ["forfeits", "problem", "best possible rank", "worst possible rank"]
    header += [f"exact against {bot}" for bot in standings.exactly_known_bots(rows)]

    marks = {row["student"]: row for row in rows}
    places = {student: place for place, student in enumerate(marks)}
    latest = dict(entries.latest(contest).values_list("student", "pk"))
    everyone = sorted(
        students.described(contest.students.all()),
        key=lambda each: (places.get(each.pk, len(places)), each.shown_name.casefold(), each.email),
    )
    lines = []
    for student in everyone:
        row = marks.get(student.pk)
        cells = {"name": student.shown_name, "address": student.email, "problem": _problem(row, latest.get(student.pk))}
        if row:
            cells |= _figures(row)
        lines.append([cells.get(column) for column in header])
    return Sheet(header, lines)


def _figures(row: standings.Row) -> dict[str, Any]:
    shares = {"score": row["score"], "exact": row["exact"]}
    shares |= {f"against {bot}": score for bot, score in row["against"].items()}
    shares |= {f"exact against {bot}": chance for bot, chance in row["exact_against"].items()}
    best, worst = row["possible_ranks"] or (None, None)
    return {
        "rank": row["rank"],
        "best possible rank": best,
        "worst possible rank": worst,
        "forfeits": sum(row["forfeits"].values()),
        **{column: round(share, _DIGITS) for column, share in shares.items() if share is not None},
    }


def _problem(row: standings.Row | None, last_entry: int | None) -> str:
    if row is None:
        return NOT_PLAYED if last_entry else NOTHING
    notes = [row["problem"], row["forfeit_reason"], NOT_PLAYED if row["entry"] != last_entry else None]
    return " ".join(filter(None, notes))
