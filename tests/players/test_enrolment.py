import pytest

from common.errors import Refusal
from common.files import decode
from players import accounts, codes, roster
from players.enrolment import enrol_roster
from players.models import Account, Door

ROSTER = "email,name,role\nzoe@example.org,Zoë One,trainer\npupil@example.org,Pupil,\n"
SAVED = {
    "semicolons": ROSTER.replace(",", ";").encode("cp1252"),
    "tabs": ROSTER.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "a title": f"Class 7; autumn\n\n{ROSTER}\n,,\n".encode("utf-8-sig"),
    "other spellings": ROSTER.replace("email", " E-Mail ")
    .replace("trainer", " TRAINER")
    .replace("zoe", "Zoe")
    .encode(),
    "column order": "\n".join(",".join(line.split(",")[::-1]) for line in ROSTER.splitlines()).encode(),
    "no header": ROSTER.partition("\n")[2].replace(",", "\t").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_roster_reads_the_same_however_it_was_saved(cast, way):
    enrol_roster(decode(SAVED[way]), cast["admin"])
    assert list(Account.objects.order_by("pk").values_list("email", "player__name", "role"))[len(cast) :] == [
        ("zoe@example.org", "Zoë-One", "trainer"),
        ("pupil@example.org", "Pupil", "creator"),
    ]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("nobody,Name,", "Row 4: .* not an email address"),
        ("new@example.org,Pupil,", "Row 4: There is already a player"),
        ("new@example.org,New,boss", "Row 4: A role is one of"),
        ("PUPIL@example.org,,", "Row 4: .* listed twice"),
        ("admin@example.org,,creator", "Row 4: You cannot give up"),
    ],
)
def test_a_faulty_roster_names_the_row_and_enrols_nobody(cast, row, reason):
    with pytest.raises(Refusal, match=reason):
        enrol_roster(ROSTER + row, cast["admin"])
    assert Account.objects.count() == len(cast)


def test_closed_sign_up_lets_in_only_those_who_are_enrolled(cast, mailoutbox):
    Door.objects.create(open=False)
    codes.send_code("creator@example.org", "")
    with pytest.raises(Refusal, match="no new addresses"):
        codes.send_code("stranger@example.org", "")
    assert [message.to for message in mailoutbox] == [["creator@example.org"]]


def test_a_creator_has_three_personas(cast):
    for number in range(3):
        roster.create_persona(f"Alias-{number}", cast["creator"])
    with pytest.raises(Refusal, match="3 personas"):
        roster.create_persona("Fourth", cast["creator"])


def test_a_token_can_be_revoked_by_its_owner_alone(cast, client):
    secret = accounts.issue_token(cast["trainer"])
    revoke = {"revoke": cast["trainer"].tokens.get().pk}
    client.force_login(cast["owner"])
    client.post("/account/", revoke)
    assert accounts.trainer_with_token(secret) == cast["trainer"]
    client.force_login(cast["trainer"])
    client.post("/account/", revoke)
    with pytest.raises(Refusal, match="not valid"):
        accounts.trainer_with_token(secret)
