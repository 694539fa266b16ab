import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from common.errors import Refusal
from games.models import save_rule_set
from players import accounts, directory
from players.accounts import codes, enrolment
from players.ai.algorithms import checked_settings
from players.models import Account, Player, SiteSettings
from tests.helpers import plan
from tests.pages import Browser
from tests.workbooks import upload, workbook
from tournaments.models import Standing


def enrol(text, by=None, role="creator"):
    return [(each.player.name, each.role) for each in enrolment.enrol(enrolment.preview(text, by, role))]


def test_the_command_enrols_and_lists_the_rows_passed_over(command, tmp_path):
    file = tmp_path / "class.xlsx"
    file.write_bytes(workbook([["Name", "Email", "Role"], ["Al B", "a@example.org", "Student"], [], ["Test"]]))
    assert "Would enrol 1" in command("enrol", file, "--dry-run") and not Account.objects.exists()
    found = command("enrol", file, "--role", "Trainer", "--json")
    assert found["enrolled"] == [{"email": "a@example.org", "name": "Al-B", "role": "trainer", "new": True}]
    assert found["passed_over"] == [{"row": 4, "reason": '"Test" has no email address.'}]
    account = accounts.account_named("al-b")
    assert (account.role, account.humans(), account.has_usable_password()) == ("trainer", [account.player], False)


def test_names_are_made_distinct_and_stay_so_when_enrolled_again(cast):
    long = "Long" * 12
    names = ["Sam Field", "sam field", "Random", "", "", long, long]
    text = "email,name\n" + "\n".join(f"p{n}@example.org,{name}" for n, name in enumerate(names))
    expected = ["Sam-Field", "sam-field-2", "Random-2", "Player", "Player-2", long[:40], f"{long[:32]}-2"]
    assert [name for name, _ in enrol(text)] == [name for name, _ in enrol(text)] == expected
    assert enrol("p0@example.org,Samuel") == [("Samuel", "creator")] and not Player.find("Sam-Field")


def test_a_schools_word_for_a_role_raises_one_but_never_lowers_it(cast):
    text = "email,role\nadmin@example.org,Teacher\ntrainer@example.org,Student\ncreator@example.org,TA"
    assert [role for _, role in enrol(text, cast["admin"])] == ["admin", "trainer", "trainer"]
    text = "email,role\nadmin@example.org,creator\ntrainer@example.org,creator"
    assert enrolment.preview(text, cast["admin"]).passed_over == [(2, "You cannot give up your own Admin role.")]
    assert (
        enrol(text, cast["admin"]) == [("Trainer", "creator")] and accounts.account_named("Trainer").role == "creator"
    )


def test_a_name_taken_since_the_preview_stores_nobody(cast):
    previewed = enrolment.preview("a@example.org,Al\nb@example.org,Bo", None)
    directory.create_persona("Bo", cast["admin"])
    with pytest.raises(Refusal, match="Nothing was stored"):
        enrolment.enrol(previewed)
    assert not Player.find("Al")


@pytest.mark.parametrize("name", ["", "Sam Field", "Pupil {}"])
def test_a_full_roster_takes_few_queries_and_tries_few_names(db, name, monkeypatch):
    tried = []
    monkeypatch.setattr("common.names.name_key", lambda text: tried.append(text) or text.casefold())
    text = "email,name\n" + "\n".join(f"p{n}@example.org,{name.format(n)}" for n in range(2000))
    with CaptureQueriesContext(connection) as queries:
        assert len(set(enrol(text))) == 2000
    assert len(queries) < 60 and len(tried) < 10_000
    with pytest.raises(Refusal, match="up to 2,000 people; this one has 2,001"):
        enrol(f"{text}\nlast@example.org,")


def test_the_page_stores_nothing_until_the_preview_is_confirmed(cast):
    browser = Browser(cast["admin"])
    browser.open("/people/")
    file = upload(workbook([["Email", "Name"], ["z@example.org", '<b>Zoë "Z"</b>'], ["", "Nobody"]]))
    page = browser.press("Preview", file=file, role="trainer")
    assert "&lt;b&gt;Zoë" in page.text and "Row 3" in page.text and Account.objects.count() == len(cast)
    assert "z@example.org" in browser.press("Change the roster").value("text")
    browser.press("Preview")
    assert "Enrolled 1" in browser.press("Enrol 1 person").text
    assert accounts.account_named("z@example.org").role == "trainer"


def test_an_admin_renames_a_person_and_makes_them_a_link(cast):
    browser = Browser(cast["admin"])
    browser.open(f"/people/{cast['creator'].pk}/")
    assert "already a player" in browser.press("Rename", name="Random").text and browser.page.value("name") == "Random"
    assert "Renamed Creator to Kit" in browser.press("Rename", name="Kit").text
    secret = browser.press("Make a link").text.partition("/sign-in/link/")[2].partition("/")[0]
    assert accounts.redeem_link(secret).player.name == "Kit"


def test_a_removed_person_cannot_sign_in_and_what_they_made_passes_to_the_admin(cast, client):
    gone, admin = cast["owner"], cast["admin"]
    game = save_rule_set("Mine", "line", {"sides": [4, 3]}, gone)
    made = [directory.create_ai("Ada", checked_settings(), gone), plan("Mine", "Ada", "Random", owner=gone), game]
    Standing.objects.create(player=directory.create_persona("Alias", gone), game=game)
    token, theirs = accounts.issue_token(gone), Browser(gone)
    client.force_login(admin)
    client.post(f"/people/{gone.pk}/", {"do": "remove"})
    for each in made:
        each.refresh_from_db()
    assert (made[0].owner, made[1].owner, game.creator) == (admin, admin, admin)
    assert not Player.find("Owner") and Player.named("Alias").archived and len(admin.humans()) == 1
    assert client.get("/players/Alias/", follow=True).status_code == 200
    assert theirs.get("/account/").status_code == 302
    with pytest.raises(Refusal, match="not valid"):
        accounts.account_with_token(token)
    with pytest.raises(Refusal, match="cannot remove yourself"):
        accounts.remove(admin, admin)


def test_closed_sign_up_lets_in_only_those_who_are_enrolled(cast, mailoutbox):
    SiteSettings.objects.create(open=False)
    codes.send_code("creator@example.org", "")
    with pytest.raises(Refusal, match="no new addresses"):
        codes.send_code("stranger@example.org", "")
    assert [message.to for message in mailoutbox] == [["creator@example.org"]]


def test_a_creator_has_three_personas(cast):
    for number in range(3):
        directory.create_persona(f"Alias-{number}", cast["creator"])
    with pytest.raises(Refusal, match="3 personas"):
        directory.create_persona("Fourth", cast["creator"])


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
