"""Find whose each hand-in is. Where two students could be meant, neither is guessed."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tournaments.contests.class_lists import Detail
from tournaments.contests.downloads.layouts import CANVAS, MOODLE, PLAIN, HandIn
from tournaments.contests.students import folded, words_of
from tournaments.models import Contest, Student

NOT_LISTED = "It matches nobody on the class list, so it has a row of its own."
AMBIGUOUS = "The class list does not tell whose it is, as the name is shared. It has a row of its own."
PERHAPS_A_GROUP = "It may be a group's. To mark all of its members, add Canvas's list of groups as a class list."
_PLATFORM_IDS = {MOODLE: Detail.MOODLE_ID, CANVAS: Detail.CANVAS_ID}


class Owners(NamedTuple):
    students: list[Student]  # all of a team
    note: str = ""


class Register:
    """The class, by everything that a hand-in may be named after. It changes and adds students, but saves none."""

    def __init__(self, contest: Contest, everyone: Sequence[Student], names: dict[int, str]) -> None:
        self.contest = contest
        self.everyone = list(everyone)
        self.replaced: list[Student] = []  # rows made for hand-ins whose students a list now names
        self._names = names
        self._has_list = any(Detail.HAND_IN not in student.details for student in everyone)
        self._by: defaultdict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in everyone:
            for key in self._keys(student):
                self._by[key].append(student)

    def name_of(self, student: Student) -> str:
        return student.name or self._names.get(student.pk, "") or student.email

    def match(self, hand_ins: Sequence[HandIn]) -> list[Owners]:
        namesakes = Counter(folded(hand_in.name) for hand_in in hand_ins)
        found = [self._owners(hand_in, namesakes[folded(hand_in.name)] > 1) for hand_in in hand_ins]
        teams = defaultdict(list)
        for student in self.everyone:
            teams[student.team].append(student)
        found = [each._replace(students=teams[team]) if (team := each.students[0].team) else each for each in found]
        owning = {id(student) for each in found for student in each.students}
        earlier = [student for hand_in in hand_ins for student in self._by[Detail.HAND_IN, hand_in.key]]
        self.replaced = [student for student in earlier if id(student) not in owning]
        self.everyone = [student for student in self.everyone if student not in self.replaced]
        return found

    def _keys(self, student: Student) -> set[tuple[str, str]]:
        details = student.details
        if Detail.HAND_IN in details:
            return {(Detail.HAND_IN, details[Detail.HAND_IN])}
        words = words_of(self.name_of(student))
        names = {"".join(words[turn:] + words[:turn]) for turn in range(len(words))}  # either name may come first
        logins = [student.email, *(details.get(each, "") for each in (Detail.LOGIN, Detail.ID_NUMBER, Detail.SIS_ID))]
        logins += [login.partition("@")[0] for login in logins]
        groups = [folded(each) for each in (student.team, *details.get(Detail.GROUP, "").split(",")) if each.strip()]
        keys = {("name", each) for each in (*names, *map(folded, logins))}
        keys |= {("group", group) for group in groups}
        keys |= {("group and name", group + name) for group in groups for name in names}
        keys |= {(detail, details.get(detail, "")) for detail in _PLATFORM_IDS.values()}
        return {key for key in keys if key[1]}

    def _owners(self, hand_in: HandIn, has_namesake: bool) -> Owners:
        key = folded(hand_in.name)
        if (members := self._by["group", key]) and not self._by["name", key]:
            return Owners(_as_team(members, next(filter(None, (each.team for each in members)), hand_in.name)))
        id_detail = _PLATFORM_IDS.get(hand_in.platform, "")
        for student in self._by[id_detail, hand_in.id]:
            is_named = student in self._by["name", key] or self._could_be_named(student, hand_in.name)
            if is_named or hand_in.platform == CANVAS:
                return Owners([student], "" if is_named or student.team else PERHAPS_A_GROUP)
        if len(in_group := self._by["group and name", key]) == 1:  # older Moodles give each member a copy
            student = in_group[0]
            return Owners(_as_team([student], student.team or student.details[Detail.GROUP]))
        named = [each for each in self._by["name", key] if hand_in.platform != CANVAS or id_detail not in each.details]
        if len(named) == 1 and not has_namesake:
            if hand_in.id:
                named[0].details.setdefault(id_detail, hand_in.id)
            return Owners(named)
        partners = [part.strip() for part in re.split("[+&]", hand_in.name)]
        if hand_in.platform == PLAIN and not named and len(partners) > 1 and all(partners):
            return self._partners(hand_in, partners)
        name = f"{hand_in.name} ({hand_in.id})" if has_namesake and hand_in.id else hand_in.name
        note = AMBIGUOUS if named else NOT_LISTED
        return Owners([self._new(hand_in, name)], note if self._has_list else "")

    def _could_be_named(self, student: Student, name: str) -> bool:
        """Moodle numbers groups and participants apart, so a number alone may be somebody else's."""
        own = words_of(self.name_of(student))
        return not own or folded(name) == "participant" or all(word in folded(name) for word in (own[0], own[-1]))

    def _partners(self, hand_in: HandIn, names: list[str]) -> Owners:
        """A hand-in named ann+bo is theirs together."""
        found = [self._by["name", folded(name)] for name in names]
        pairs = zip(names, found, strict=True)
        members = [listed[0] if len(listed) == 1 else self._new(hand_in, name) for name, listed in pairs]
        is_listed = all(len(listed) == 1 for listed in found)
        return Owners(_as_team(members, hand_in.name), NOT_LISTED if self._has_list and not is_listed else "")

    def _new(self, hand_in: HandIn, name: str) -> Student:
        """Moodle's number may be a group's, so it is not kept: a grade sent back under it could reach a stranger."""
        earlier = self._by[Detail.HAND_IN, hand_in.key]
        if known := [each for each in earlier if not each.team or folded(each.name) == folded(name)]:
            return known[0]
        student = Student(contest=self.contest, name=name, details={str(Detail.HAND_IN): hand_in.key})
        if hand_in.platform == CANVAS and hand_in.id:
            student.details[Detail.CANVAS_ID] = hand_in.id
        self.everyone.append(student)
        return student


def _as_team(members: list[Student], name: str) -> list[Student]:
    for member in members:
        member.team = name
    return members
