import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import Refusal
from common.names import checked_name
from players.accounts.roster_files import read_roster

A, B = "ann@example.org", "bo@example.org"
LAYOUTS = {
    "Moodle": f'"First name","Last name","ID number","Email address",Groups\nAnn,Lee,1,{A},\nBo,Ray,2,{B},A',
    "Moodle in German": f"Vorname;Nachname;E-Mail-Adresse;Rollen\nAnn;Lee;{A};Teilnehmer/in\nBo;Ray;{B};",
    "Moodle in French": f"Prénom,Nom,Adresse de courriel\nAnn,Lee,{A}\nBo,Ray,{B}",
    "Moodle in Spanish": f"Nombre,Apellido(s),Dirección de correo\nAnn,Lee,{A}\nBo,Ray,{B}",
    "Name as the surname": f"Name;Vorname;E-Mail\nLee;Ann;{A}\nRay;Bo;{B}",
    "Russian": f"Фамилия;Имя;Адрес электронной почты\nLee;Ann;{A}\nRay;Bo;{B}",
    "an unknown language": f"Jina,Barua pepe\nAnn Lee,{A}\nBo Ray,{B}",
    "Canvas": f'Student,ID,SIS Login ID,Section\n  Points Possible,,,\n"Lee, Ann",1,{A},X\n"Ray, Bo",2,{B},X',
    "Canvas's people": f"Name,Login ID,Email,Role\nAnn Lee,a1@id.example.org,{A},StudentEnrollment\nBo Ray,b2,{B},",
    "Classroom": f"Last Name,First Name,Email Address,Quiz\nDate,,,1 May\nPoints,,,100\nLee,Ann,{A},9\nRay,Bo,{B},",
    "Google's users": f"First Name [Required],Last Name [Required],Email Address [Required]\nAnn,Lee,{A}\nBo,Ray,{B}",
    "Blackboard": f'"Last Name"\t"First Name"\t"Username"\t"Student ID"\nLee\tAnn\t{A}\t1\nRay\tBo\t{B}\t2',
    "Teams": f"1. Summary\nMeeting title\tGames\n\n2. Participants\n"
    f"Name\tFirst Join\tEmail\tParticipant ID (UPN)\tRole\n"
    f"Ann Lee (External)\t1/2/25, 9:00\t{A}\t{A}\tPresenter\n\n3. In-Meeting Activities\nName\tEmail\tRole\n"
    f"Ann Lee\t{A}\tPresenter\nBo Ray\t{B}\tAttendee",
    "a parent's address too": f"Parent email,Student name,Student email\np@example.org,Ann Lee,{A}\n,Bo Ray,{B}",
    "a whole name and its first part": f"First name,Full name,Email\nAnn,Ann Lee,{A}\nBo,Bo Ray,{B}",
    "an address in the title": f"Teacher:,t@example.org\nClass 4B (t@example.org)\nemail,name\n{A},Ann Lee\n{B},Bo Ray",
    "a title and no header": f"Class 4B (teacher: t@example.org)\nAnn Lee,{A}\nBo Ray,{B}",
    "no header": f"{A.upper()}, Ann Lee\n{B}, Bo Ray",
    "no header, split names": f"1\tAnn\tLee\t{A}\n2\tBo\tRay\t{B}",
    "no header, a group": f"S101;Lee, Ann;{A};Red\nS102;Ray, Bo;{B};Red",
    "names with addresses": f"Ann Lee <{A}>\nRay, Bo <{B}>",
    "a mail's recipients": f'"Lee, Ann" <{A}>, Bo Ray <{B}>',
    "Outlook's recipients": f"Lee, Ann <{A}>; Ray, Bo <{B}>;",
    "spaces alone": f"Ann Lee {A}\n{B} Bo Ray",
    "brackets": f"Ann Lee ({A})\nBo (Ray) <mailto:{B}>",
    "bars": f"Ann Lee|{A}\nBo Ray|{B}",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_class_reads_the_same_in_each_layout(layout):
    found = [person[1:] for person in read_roster(LAYOUTS[layout]).people]
    assert found == [(A, "Ann-Lee", "student"), (B, "Bo-Ray", "student")]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("nobody,Name,", "has no email address"),
        ("no@where,Name,", "not an email address"),
        (f"{B} c@example.org,Name,", "not an email address"),
        (f"{A.upper()},,", "listed already, in row 2"),
        (f"{B},Bo,boss", 'The role "boss" is not known'),
        (f"{B},Ray, Bo,trainer", "more values than the header"),
    ],
)
def test_a_faulty_row_is_passed_over_with_the_reason(row, reason):
    roster = read_roster(f"email,name,role\n{A},Ann,Teacher\n{row}")
    assert roster.people == [(2, A, "Ann", "teacher")]
    assert [each.row for each in roster.passed_over if reason in each.reason] == [3]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n", "empty"),
        ("name;role\nAnn;creator", "no email addresses"),
        (f"{A}, {B}", "Row 1 has more than one address"),
        (f"Email 1,Email 2\n{A},{B}", '"Email 1" and "Email 2" both hold addresses'),
    ],
)
def test_a_roster_that_cannot_be_understood_is_refused(text, reason):
    with pytest.raises(Refusal, match=reason):
        read_roster(text)


def test_an_address_is_never_a_name():
    assert [person.name for person in read_roster(f"name,email\n{A},{A}\nBo {B},{B}").people] == ["", "Bo"]


def test_names_under_an_unknown_header_get_a_warning():
    assert '"Jina"' in read_roster(f"Jina,Email\nAnn,{A}").warnings[0]


def test_with_no_header_no_column_is_dropped_in_silence():
    roster = read_roster(f"{A},Ann Lee,trainer,Red\n{B},Bo Ray,boss,Red\nc@example.org,Cy Fox,boss,Red")
    assert roster.people == [(1, A, "Ann-Lee", "trainer")] and len(roster.passed_over) == 2
    assert '"Red"' in roster.warnings[0]


WORD = st.text("abcdefgéøłЖ王'", min_size=1, max_size=8).map("Q{}x".format)


@given(
    st.lists(st.tuples(WORD, WORD, st.sampled_from(["trainer", "creator"])), min_size=1, max_size=5),
    st.permutations(range(5)),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_column_order_delimiter_and_quoting_make_no_difference(people, order, delimiter, quoting):
    rows = [(first, last, f"p{n}@example.org", role, "a, b; c") for n, (first, last, role) in enumerate(people)]
    out = io.StringIO()
    for row in [("Given name", "SURNAME", "E-mail", "Role", "Notes"), *rows]:
        csv.writer(out, delimiter=delimiter, quoting=quoting).writerow([row[place] for place in order])
    found = [person[1:] for person in read_roster(out.getvalue()).people]
    assert found == [(email, f"{first}-{last}", role) for first, last, email, role, _ in rows]


@given(
    st.sampled_from(list(LAYOUTS.values())),
    st.integers(0, 200),
    st.text(max_size=6) | st.text('@,;"<>\n\t ', max_size=6),
)
def test_any_damage_gives_valid_people_or_a_refusal(text, at, noise):
    try:
        roster = read_roster(text[:at] + noise + text[at:])
    except Refusal as refusal:
        assert "\n" not in str(refusal)
    else:
        assert roster.people or roster.passed_over
        assert all("@" not in name and checked_name(name) == name for _, _, name, _ in roster.people if name)
