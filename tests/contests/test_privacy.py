"""Who sees a contest, who can join it, and what it keeps of them."""

from django.test import Client

from games.models import save_rule_set
from players import accounts
from tests.contests.classroom import Classroom
from tests.pages import Browser
from tournaments.models import ContestMatch, Entry, Student


def test_nobody_outside_the_class_learns_anything_of_a_contest(cast):
    save_rule_set("Mine", "line", {"clock": 99}, cast["trainer"])
    room = Classroom(cast["owner"], game="Mine")
    room.entered("Annika", "Bodil")
    room.run_final()
    entry, match = Entry.objects.last().get_absolute_url(), ContestMatch.objects.last().get_absolute_url()
    private = [room.address + rest for rest in ("", "?final=1", "progress/", "edit/", "grades.csv")]
    private += [entry, f"{entry}progress/", match]
    token = {"Authorization": f"Bearer {accounts.issue_token(cast['trainer'])}"}
    for visitor in (Client(), Browser(cast["creator"]), Browser(cast["trainer"]), Client(headers=token)):
        for address in [*private, "/contests/", "/contests/?q=autumn", "/games/Mine/delete/", "/jobs/", "/health/"]:
            response = visitor.get(address)
            assert address not in private or response.status_code in (302, 403), address
            assert not any(word in response.text for word in ("Autumn Cup", "Annika", "Bodil")), address
    assert "Annika" in Browser(cast["admin"]).open(room.address).text


def test_a_student_sees_no_other_name_until_the_owner_publishes_them(cast):
    room = Classroom(cast["owner"])
    annika, _ = room.entered("Annika", "Bodil")
    room.run_final()
    between = ContestMatch.objects.exclude(opponent__student=None).first().get_absolute_url()
    pages = room.address, between, Entry.objects.get(student__email="annika@example.org").get_absolute_url()
    assert "Autumn Cup" in annika.open("/contests/").text
    assert not any("Bodil" in annika.open(page).text for page in pages)
    room.edit(publish_names="on")
    assert all("Bodil" in annika.open(page).text for page in pages[:2])
    assert "bodil@" not in annika.open(room.address).text


def test_a_contest_with_no_class_list_is_joined_by_its_link_alone(cast):
    room, stranger = Classroom(cast["owner"]), Browser(cast["trainer"])
    stranger.open("/contests/")
    sent = {"do": "hand-in", "csrfmiddlewaretoken": stranger.page.value("csrfmiddlewaretoken")}
    assert stranger.post(room.address, sent).status_code == 403
    assert Client().get(room.link).url.startswith("/sign-in/?next=/contests/join/")
    annika = room.student("Annika")
    assert annika.page.address == room.address and room.contest.invitation not in annika.page.text
    room.press("Stop the link")
    assert stranger.get(room.link).status_code == 404
    room.press("Make a link to join by")
    assert stranger.get(room.link).status_code == 404
    assert [*room.grades()] == ["Annika"] and annika.get(room.address).status_code == 200


def test_a_contest_with_a_class_list_has_no_link(cast):
    room = Classroom(cast["owner"], roster="creator@example.org")
    assert not room.link
    assert [Browser(cast[who]).get(room.address).status_code for who in ("creator", "trainer")] == [200, 403]


def test_adding_one_address_adds_one_row_which_can_be_removed(cast):
    room = Classroom(cast["owner"])
    room.edit(roster="extra@example.org")
    room.entered("Annika")
    assert [*room.grades()] == ["extra@example.org", "Annika"]
    room.press("Remove extra@example.org")
    room.run_final()
    assert [*room.grades()] == ["Annika"]
    assert "A removed student" in room.press("Remove Annika").text
    assert not room.grades() and not ContestMatch.objects.exists()


def test_removing_an_account_deletes_its_address_and_keeps_its_marks(cast):
    room = Classroom(cast["owner"])
    [annika], idle = room.entered("Annika"), room.student("Idle")
    room.run_final()
    marks = room.grades()["Annika"]
    for student in (annika, idle):
        accounts.remove(student.account, cast["admin"])
    assert [*Student.objects.values_list("email", flat=True)] == [""]
    assert room.grades() == {"Annika": marks | {"address": ""}}
    assert Browser(accounts.enrol("annika@example.org")[0]).get(room.address).status_code == 403
