"""Read a class list: a roster, with each student's team and with what Moodle and Canvas know them by."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from common.errors import Refusal
from common.files import sheets
from common.files.sheets import Row
from common.names import MAX_TITLE, printable, quoted
from common.near_misses import squashed
from players.accounts import roster_files
from players.accounts.roster_files import Roster
from players.accounts.roster_words import Column, column_headed


class Detail(StrEnum):
    """The keys of `Student.details`. They are stored."""

    CANVAS_ID = "canvas_id"
    SIS_ID = "sis_id"
    SECTION = "section"
    LOGIN = "login"
    MOODLE_ID = "moodle_id"  # the number of a participant, which holds for one assignment
    ID_NUMBER = "id_number"
    LAST_GRADED = "last_graded"
    MAXIMUM = "maximum"
    GROUP = "group"  # perhaps a team, and perhaps a tutorial group
    LISTED_NAME = "listed_name"  # as the list has it, such as "Lee, Ann"
    HAND_IN = "hand_in"  # for a student on no list: the hand-in that they were made for


_TEAM = "team"
_TITLES = {
    _TEAM: ("team", "teams", "team name"),
    Detail.GROUP: ("group", "groups", "group name", "gruppe", "gruppen", "groupe", "groupes", "grupo", "grupos"),
    Detail.CANVAS_ID: ("canvas user id",),
    Detail.SIS_ID: ("sis user id",),
    Detail.SECTION: ("section", "sections"),
    Detail.LOGIN: ("sis login id", "login id", "login", "username"),
    Detail.MOODLE_ID: ("identifier",),
    Detail.ID_NUMBER: ("id number", "student id", "student number"),
    Detail.LAST_GRADED: ("last modified (grade)",),
    Detail.MAXIMUM: ("maximum grade",),
}
_MEANINGS = {squashed(title): meaning for meaning, titles in _TITLES.items() for title in titles}
_NAME_PARTS = Column.FIRST, Column.LAST, Column.NAME
_ROWS_ABOVE_A_HEADER = 20
_NO_TEAM = re.compile(r"(?i)\W*(none|no|n/?a|no (team|group)s?|solo|alone|individual|unassigned|tbd)?\W*")


class Member(NamedTuple):
    name: str
    email: str  # empty if the list has none
    team: str
    details: dict[str, str]


@dataclass
class ClassList:
    members: list[Member] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_class_list(text: str) -> ClassList:
    """Canvas's lists, and Moodle's for anonymous marking, need have no email addresses."""
    header, below = _table(text)
    places = _places(header)
    has_ids = bool(places.keys() & {Detail.CANVAS_ID, Detail.MOODLE_ID})
    without_addresses = "@" not in text and (has_ids or bool(places.keys() & _NAME_PARTS))
    roster = Roster() if without_addresses else roster_files.read_roster(text)
    listed = {person.row: person for person in roster.people}
    members = {number: Member(person.name, person.email, "", {}) for number, person in listed.items()}
    for row in below:
        member = _member(row, places)
        if person := listed.get(row.number):
            members[row.number] = member._replace(name=member.name or person.name, email=person.email)
        elif member.details.keys() & {Detail.CANVAS_ID, Detail.MOODLE_ID} or (not has_ids and without_addresses):
            members[row.number] = member
    found = [member for _, member in sorted(members.items()) if member.name or member.email or member.details]
    if not found:
        raise Refusal("The class list has no students. Each needs an email address, or Moodle's or Canvas's ID.")
    captions = {row.number for row in below if row.cells[0].casefold() in ("", "points possible") and has_ids}
    left_out = [(row, why) for row, why in roster.passed_over if row not in members and row not in captions]
    warnings = [f"Row {row} of the class list is left out. {why}" for row, why in left_out]
    return ClassList(found, [*roster.warnings, *warnings, *_about_groups(header, places, found)])


def _table(text: str) -> tuple[list[str], list[Row]]:
    """The header, which is the row with the most titles that we know, and the rows below it."""
    if text.count("\n") > roster_files.MAX_LINES:
        raise Refusal(f"The class list has more than {roster_files.MAX_LINES:,} rows.")
    header: list[str] = []
    below: list[Row] = []
    for delimiter in sheets.DELIMITERS:
        rows = sheets.split(text, delimiter)
        for at, row in enumerate(rows[:_ROWS_ABOVE_A_HEADER]):
            titles = row.cells[: sheets.MAX_COLUMNS]
            if any("@" in title for title in titles):
                continue
            if len(_places(titles)) > len(_places(header)):
                header = titles
                below = rows[at + 1 :]
    return header, below


def _places(titles: list[str]) -> dict[str | Column, int]:
    """The first column of each meaning."""
    places: dict[str | Column, int] = {}
    keys = [squashed(title) for title in titles]
    for place, title in enumerate(titles):
        if meaning := _MEANINGS.get(keys[place]) or column_headed(title):
            places.setdefault(meaning, place)
    is_canvas_groups = Detail.CANVAS_ID in places
    is_worksheet = Detail.MOODLE_ID in places and Detail.LAST_GRADED in places
    if "id" in keys and Detail.SECTION in places:  # Canvas's gradebook
        places.setdefault(Detail.CANVAS_ID, keys.index("id"))
    if Detail.GROUP in places and (is_canvas_groups or is_worksheet):  # there, a group hands in together
        places.setdefault(_TEAM, places.pop(Detail.GROUP))
    return places


def _member(row: Row, places: dict[str | Column, int]) -> Member:
    filled = {meaning: row.cells[place] for meaning, place in places.items() if place < len(row.cells)}
    cells = {meaning: " ".join(printable(cell[:MAX_TITLE]).split()) for meaning, cell in filled.items()}
    details = {str(detail): cells[detail] for detail in Detail if cells.get(detail)}
    for detail, pattern in ((Detail.CANVAS_ID, r"(\d+)(?:\.0)?"), (Detail.MOODLE_ID, r"(?i)participant\s*(\d+)")):
        if number := re.fullmatch(pattern, details.pop(detail, "")):
            details[detail] = number[1]
    whole = Column.NAME if Column.NAME in places else None
    halves = dict.fromkeys(part if part in places else whole for part in (Column.FIRST, Column.LAST))
    name = roster_files.full_name([cells.get(part) for part in halves if part])
    if name and len(halves) == 1 and whole:
        details[Detail.LISTED_NAME] = cells[whole]
    team = cells.get(_TEAM, "")
    return Member(name, "", "" if _NO_TEAM.fullmatch(team) else team, details)


def _about_groups(header: list[str], places: dict[str | Column, int], members: list[Member]) -> list[str]:
    if _TEAM in places or not any(Detail.GROUP in member.details for member in members):
        return []
    return [
        f"The column {quoted(header[places[Detail.GROUP]])} may hold tutorial groups, so one counts as a team only "
        'if a hand-in is named after it. If each of them shares a mark, head the column "team".'
    ]
