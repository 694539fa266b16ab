"""Reading a class list as a school's software exports it, or as a teacher types it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from common import near_misses
from common.errors import Refusal
from common.files import sheets
from common.files.sheets import Row
from common.names import made_valid, name_key, quoted
from players.accounts import checked_email
from players.accounts.roster_words import STUDENT, Column, column_headed, role_meant
from players.models import Account

MAX_PEOPLE = 2_000
MAX_LINES = 20_000  # with those passed over: a meeting's report lists each person several times
MAX_CELL = 400  # longer text is neither an address nor a name

_HALVES = {Column.FIRST: "first name", Column.LAST: "last name"}
_PART = r"""[^\s@<>()\[\],;:|"]+"""
_ADDRESS = re.compile(f"(?:mailto:)?({_PART}@{_PART})")
_WITH_NAME = re.compile(  # Ann Lee <ann@example.org>, or the same in other brackets or none
    rf"(?P<before>(?:[^@<>;:|\t,]|, )*?)(?:^|[ <(\[]){_ADDRESS.pattern}(?:[>)\]]|(?P<after> [^@<>;:|\t,]*))?[.,;]?"
)
_NOT_A_NAME = re.compile(r"\w{0,3}\d+|[\W\d]*|\S*://\S*")
_SUFFIX = re.compile(r"(?i)jr\.?|sr\.?|i{2,3}|iv|ph\.?d\.?")
_REMARK = re.compile(r"(?i)\((guest|external|unverified)\)")  # Teams adds these to names


class Listed(NamedTuple):
    row: int
    email: str
    name: str  # valid, but perhaps taken; empty if there is none
    role: str  # see `role_meant`


class PassedOver(NamedTuple):
    row: int
    reason: str


@dataclass
class Roster:
    people: list[Listed] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Layout(NamedTuple):
    """The places of a table's columns."""

    email: int
    names: Sequence[int]  # in the order in which they are joined
    role: int | None
    width: int | None = None  # of its header


def read_roster(text: str) -> Roster:
    if not text.strip():
        raise Refusal("The roster is empty.")
    if (lines := len(text.strip().splitlines())) > MAX_LINES:
        raise Refusal(f"A roster lists up to {MAX_PEOPLE:,} people; this one has {lines:,} rows.")
    rows = max((_rows(text, delimiter) for delimiter in "\t;|,"), key=_legibility)
    if not any(map(_addresses, rows)):
        raise Refusal("The roster has no email addresses. Export it with its column of them.")
    roster = Roster()
    first_rows = dict[str, int]()
    for layout, table in _tables(rows, roster):
        for row in table:
            try:
                person = _person(row, layout)
                if person.email in first_rows:
                    raise Refusal(f"{person.email} is listed already, in row {first_rows[person.email]}.")
            except Refusal as refusal:
                roster.passed_over.append(PassedOver(row.number, str(refusal)))
                continue
            first_rows[person.email] = row.number
            roster.people.append(person)
    if len(roster.people) > MAX_PEOPLE:
        raise Refusal(f"A roster lists up to {MAX_PEOPLE:,} people; this one has {len(roster.people):,}.")
    return roster


def _rows(text: str, delimiter: str) -> list[Row]:
    """A mail's line of recipients, each with a name, makes a row for each."""
    rows = []
    for row in sheets.split(text, delimiter):
        filled = list(filter(None, row.cells))
        recipients = all(cell.endswith(">") and _address(cell) for cell in filled)
        rows += [Row(row.number, [cell]) for cell in filled] if recipients else [row]
    return rows


def _legibility(rows: list[Row]) -> tuple[int, int, int]:
    """How well a delimiter suits the text: by the addresses, the headers and the roles that it sets apart."""
    addresses = sum(len(_addresses(row)) for row in rows)
    top = rows[:20]
    headers = max((len(_columns(row)) for row in top if not _addresses(row)), default=0)
    return addresses, headers, sum(bool(role_meant(cell)) for row in top for cell in row.cells[:20])


def _address(cell: str) -> str:
    """The one address in a cell, bare or with a name; else empty."""
    found = cell.count("@") == 1 and len(cell) <= MAX_CELL and _WITH_NAME.fullmatch(cell)
    return found[2].strip("'.").lower() if found else ""


def _addresses(row: Row) -> dict[int, str]:
    return {place: address for place, cell in enumerate(row.cells) if "@" in cell and (address := _address(cell))}


def _columns(header: Row) -> dict[int, Column]:
    return {place: column for place, title in enumerate(header.cells) if (column := column_headed(title))}


def _cell(row: Row, place: int | None) -> str:
    return row.cells[place] if place is not None and place < len(row.cells) else ""


def _tables(rows: list[Row], roster: Roster) -> Iterator[tuple[Layout, list[Row]]]:
    """The rows under each header: a file may hold several tables. What stands above the first is a title."""
    starts = _headers(rows)
    if not starts:
        yield _guessed_layout(rows, roster.warnings), rows
        return
    above = [row for row in rows[: starts[0]] if _addresses(row)]
    roster.passed_over += [PassedOver(row.number, "It stands above the header.") for row in above]
    for start, end in zip_longest(starts, starts[1:]):
        header, table = rows[start], rows[start + 1 : end]
        if not any(map(_addresses, table)):
            roster.passed_over += [PassedOver(row.number, _no_address(row)) for row in table]
        elif sum(map(bool, header.cells)) == 1:  # a title, or the header of a bare list of addresses
            yield _guessed_layout(table, roster.warnings), table
        else:
            yield _headed_layout(header, table, roster.warnings), table


def _headers(rows: list[Row]) -> list[int]:
    """The places of the rows that head a column of addresses; or else of the last before the people to head any."""
    headings = {at: set(_columns(row).values()) for at, row in enumerate(rows) if not _addresses(row)}
    if starts := [at for at, columns in headings.items() if columns & {Column.EMAIL, Column.LOGIN}]:
        return starts
    first_person = next(at for at in range(len(rows)) if at not in headings)
    wide = [at for at in range(first_person) if headings[at] and sum(map(bool, rows[at].cells)) > 1]
    return [max(wide, key=lambda at: len(headings[at]))] if wide else []


def _headed_layout(header: Row, table: list[Row], warnings: list[str]) -> Layout:
    columns = _columns(header)
    holding = sorted({place for row in table for place in _addresses(row)})
    headed = ([place for place in holding if columns.get(place) is kind] for kind in (Column.EMAIL, Column.LOGIN))
    email, *rivals = next(filter(None, headed), holding)
    for rival in rivals:
        if any(len({_address(_cell(row, place)) for place in (email, rival)} - {""}) > 1 for row in table):
            both = " and ".join(quoted(_cell(header, place)) for place in (email, rival))
            raise Refusal(f"The columns {both} both hold addresses. Delete the one that is not to be enrolled.")
    first = {column: place for place, column in reversed(columns.items()) if place != email}
    _refuse_near_misses([title for place, title in enumerate(header.cells) if place not in columns], {*first})
    whole = first.get(Column.NAME)
    parts = first.get(Column.FIRST, whole), first.get(Column.LAST, whole)
    names = [place for place in dict.fromkeys(parts) if place is not None]
    if not names and (unread := [title for at, title in enumerate(header.cells) if title and at not in columns]):
        shown = ", ".join(map(quoted, unread[:5]))
        warnings.append(f'No column of names was found. If it is among {shown}, head it "name".')
    return Layout(email, names, first.get(Column.ROLE), len(header.cells))


def _refuse_near_misses(titles: list[str], found: set[Column]) -> None:
    """A misspelt header would enrol teachers as students, or people under half of a name."""
    missing = [] if Column.ROLE in found else ["role"]
    if Column.NAME not in found:
        halves = [title for column, title in _HALVES.items() if column not in found]
        missing += ["name", *halves] if len(halves) == 2 else halves
    meant = {title: near_misses.misspelling_of(title, missing) for title in titles[: sheets.MAX_COLUMNS]}
    near_misses.refuse("column", meant)


def _guessed_layout(table: list[Row], warnings: list[str]) -> Layout:
    """With no header, each column is known by what it holds."""
    people = [row for row in table if _addresses(row)]
    for row in people:
        if len(found := list(dict.fromkeys(_addresses(row).values()))) > 1:
            raise Refusal(
                f"Row {row.number} has more than one address: {quoted(found[0])} and {quoted(found[1])}. Put each "
                'person on a row of their own, or add a header that says which column is "email".'
            )
    places = [min(_addresses(row)) for row in people]
    email = max(set(places), key=places.count)
    others = range(min(max(len(row.cells) for row in people), 20))
    values = {at: cells for at in others if at != email and (cells := [*filter(None, (_cell(r, at) for r in people))])}
    role = next((at for at, cells in values.items() if _are_roles(cells)), None)
    names = [at for at, cells in values.items() if at != role and _mostly([*map(_could_be_name, cells)])][:2]
    if len(names) == 2 and not (names[1] == names[0] + 1 and _are_halves(values[names[0]], values[names[1]])):
        names.pop()
    if unread := [quoted(cells[0]) for at, cells in values.items() if at not in (role, *names)]:
        warnings.append(f"The roster has no header, and the columns that hold {', '.join(unread)} were not read.")
    return Layout(email, names, role)


def _are_roles(cells: list[str]) -> bool:
    meant = [*map(role_meant, cells)]
    return _mostly([*map(bool, meant)]) or any(role in Account.Role.values for role in meant)


def _mostly(truths: list[bool]) -> bool:
    return 2 * sum(truths) >= len(truths)


def _could_be_name(cell: str) -> bool:
    return "@" not in cell and not _NOT_A_NAME.fullmatch(cell[:MAX_CELL])


def _are_halves(firsts: list[str], lasts: list[str]) -> bool:
    """Whether two columns are first and last names, and not a name and a group."""
    varied = len(lasts) == 1 or 2 * len(set(lasts)) > len(lasts)
    return varied and _mostly([" " not in cell for cell in firsts]) and not any(map(str.isdigit, "".join(lasts)))


def _person(row: Row, layout: Layout) -> Listed:
    cell = _cell(row, layout.email)
    if not _address(cell):
        raise Refusal(f"{quoted(cell)} is not an email address." if "@" in cell else _no_address(row))
    if layout.width and any(row.cells[layout.width :]):
        raise Refusal("It has more values than the header has columns. Put a name that has a comma in quotes.")
    email = checked_email(_address(cell))
    word = _cell(row, layout.role)
    if not (role := role_meant(word) if word else STUDENT):
        raise Refusal(f"The role {quoted(word)} is not known. Write student, teacher, creator, trainer or admin.")
    beside = _WITH_NAME.fullmatch(cell)
    assert beside is not None
    name = full_name([_cell(row, place) for place in layout.names])
    name = name or full_name([beside["before"] or beside["after"]])
    return Listed(row.number, email, made_valid(name), role)


def full_name(parts: Sequence[str | None]) -> str:
    """First name first. An address is private, so it is never part of a name."""
    words = (_REMARK.sub("", part[:MAX_CELL]).split() for part in parts if part)
    kept = [part for each in words if (part := " ".join(word for word in each if "@" not in word).strip("\"' -"))]
    if len(kept) == 2:  # one of them may be the whole name already
        shorter, longer = sorted(kept, key=len)
        whole = {*name_key(shorter).split()} < {*name_key(longer).replace(",", " ").split()}
        kept = [longer] if whole else [" ".join(kept).replace(",", " ")]
    last, _, first = "".join(kept).partition(",")
    return (f"{last} {first}" if _SUFFIX.fullmatch(first.strip()) else f"{first} {last}").strip()


def _no_address(row: Row) -> str:
    return f"{quoted(', '.join([*filter(None, row.cells)][:2]))} has no email address."
