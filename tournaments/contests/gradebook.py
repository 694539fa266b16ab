"""A contest's gradebook: a row for every student, with the marks of one final, laid out for where it goes."""

import re
from collections.abc import Sequence
from typing import Any

from common.files.sheets import Sheet
from tournaments.contests import entries, standings, students
from tournaments.contests.class_lists import Detail
from tournaments.models import Contest, Final, Student

NOT_PLAYED = "The last hand-in has not played in this final."
NOTHING = "Nothing was handed in."
PLAIN, MOODLE, CANVAS = LAYOUTS = ("plain", "moodle", "canvas")
POINTS = 100
_DIGITS = 6
_NUMBER = re.compile(r"\d{1,6}(\.\d+)?([eE]\+?0?\d)?")
_LAST_COLUMNS = ["points", "out of", "bytes", "seconds a move", "team", "agent", "late", "same code as", "same play as"]
_BEST_EXACT_CHANCE = 0.5  # against best play, over both seats

Cells = dict[str, Any]


def gradebook(contest: Contest, final: Final | None, layout: str | None = None) -> Sheet:
    """Best first, and then those with no mark by name. By default it is laid out for where the class came from."""
    rows = standings.table(final) if final else []
    exact = ["exact"] if any(row["exact"] is not None for row in rows) else []
    header = ["name", "address", "rank", "score", *(f"against {bot.name}" for bot in contest.references()), *exact]
    header += ["forfeits", "problem", "best possible rank", "worst possible rank"]
    header += [f"exact against {bot}" for bot in standings.exactly_known_bots(rows)]
    header += _LAST_COLUMNS
    if any(row["remote"] for row in rows):
        header.append("remote")

    marks = {member: row for row in rows for member in row["students"]}
    places = {student: place for place, student in enumerate(marks)}
    latest = entries.latest_by_student(contest)
    everyone = sorted(
        students.described(contest.students.all()),
        key=lambda each: (places.get(each.pk, len(places)), each.shown_name.casefold(), each.email),
    )
    maximum = maximum_points(contest, everyone)
    lines = []
    for student in everyone:
        row = marks.get(student.pk)
        cells = {"name": student.shown_name, "address": student.email, "team": student.team, "out of": maximum}
        cells["problem"] = _problem(row, [entry.pk for entry in latest.get(student.pk, ())])
        if final and row:
            cells |= _figures(row) | {"points": _points(row, final, maximum)}
        lines.append((student, cells))
    layout = layout or layout_for(everyone)
    if layout == CANVAS:
        return _for_canvas(contest, header, lines, maximum)
    if layout == MOODLE:
        return _for_moodle(header, lines)
    return Sheet(header, [[cells.get(column) for column in header] for _, cells in lines], for_excel=True)


def layout_for(everyone: Sequence[Student]) -> str:
    listed = {detail for each in everyone if Detail.HAND_IN not in each.details for detail in each.details}
    if Detail.CANVAS_ID in listed:
        return CANVAS
    return MOODLE if listed & {Detail.MOODLE_ID, Detail.ID_NUMBER} else PLAIN


def maximum_points(contest: Contest, everyone: Sequence[Student]) -> float:
    """The contest's own; or else the one in Moodle's worksheet."""
    stated = (student.details.get(Detail.MAXIMUM, "").replace(",", ".") for student in everyone)
    in_worksheet = next((float(text) for text in stated if _NUMBER.fullmatch(text)), None)
    maximum = float(contest.points or in_worksheet or POINTS)
    return int(maximum) if maximum.is_integer() else maximum


def _points(row: standings.Row, final: Final, maximum: float) -> float | None:
    """They follow whatever decided the ranks."""
    share = min((row["exact"] or 0) / _BEST_EXACT_CHANCE, 1) if final.by_exact else row["score"]
    return None if share is None else round(share * maximum, 2)


def _figures(row: standings.Row) -> Cells:
    rounded = {"score": row["score"], "exact": row["exact"], "seconds a move": row["seconds_a_move"]}
    rounded |= {f"against {bot}": score for bot, score in row["against"].items()}
    rounded |= {f"exact against {bot}": chance for bot, chance in row["exact_against"].items()}
    best, worst = row["possible_ranks"] or (None, None)
    return {
        "rank": row["rank"],
        "best possible rank": best,
        "worst possible rank": worst,
        "forfeits": sum(row["forfeits"].values()),
        "bytes": row["bytes"],
        "agent": row["agent"],
        "late": "late" if row["late"] else "",
        "remote": "remote" if row["remote"] else "",
        "same code as": "; ".join(row["same_code"]),
        "same play as": "; ".join(row["same_play"]),
        **{column: round(figure, _DIGITS) for column, figure in rounded.items() if figure is not None},
    }


def _problem(row: standings.Row | None, last_entries: list[int]) -> str:
    if row is None:
        return NOT_PLAYED if last_entries else NOTHING
    notes = [row["problem"], row["forfeit_reason"], NOT_PLAYED if row["entry"] not in last_entries else None]
    return " ".join(filter(None, notes))


def _for_moodle(header: list[str], lines: list[tuple[Student, Cells]]) -> Sheet:
    """An assignment's importer needs Identifier, Grade and the time of the last grade; the course's, any ID."""
    first = ["Identifier", "Full name", "Email address", "ID number", "Username"]
    first += ["Grade", "Maximum Grade", "Last modified (grade)"]
    rest = [column for column in header if column not in ("name", "address", "points", "out of")]
    rows = []
    for student, cells in lines:
        details = student.details
        identifier = f"Participant {details.get(Detail.MOODLE_ID, 0)}"  # Moodle looks up any number, and 0 is nobody's
        who = [identifier, cells["name"], student.email, details.get(Detail.ID_NUMBER), details.get(Detail.LOGIN)]
        grade = [cells.get("points"), cells["out of"], details.get(Detail.LAST_GRADED, "").strip("-")]
        rows.append([*who, *grade, *map(cells.get, rest)])
    return Sheet([*first, *rest], rows, for_excel=True)


def _for_canvas(contest: Contest, header: list[str], lines: list[tuple[Student, Cells]], maximum: float) -> Sheet:
    """Canvas wants these five columns first. It takes any other for an assignment, unless that is "read only"."""
    first = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rest = [column for column in header if column not in ("name", "address", "points", "out of")]
    rows: list[list[Any]] = [["Points Possible", "", "", "", "", maximum, *("(read only)" for _ in rest)]]
    for student, cells in lines:
        details = student.details
        name = details.get(Detail.LISTED_NAME) or cells["name"] or student.email
        login = details.get(Detail.LOGIN) or student.email
        who = [name, details.get(Detail.CANVAS_ID), details.get(Detail.SIS_ID), login, details.get(Detail.SECTION)]
        rows.append([*who, cells.get("points"), *map(cells.get, rest)])
    return Sheet([*first, contest.name, *rest], rows, for_excel=True)
