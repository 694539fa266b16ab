"""Contests and agents through the API, and a student's remote agent."""

import csv
import io
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from common import jobs
from common.errors import Refusal
from games.models import save_rule_set
from players import accounts
from players.models import SiteSettings
from players.remote import timing
from tests.helpers import drain, plan
from tests.remote_players.owner import Owner, pass_time
from tournaments.models import Contest, ContestMatch

FIRST = b"from games import Agent\nclass A(Agent):\n def choose(s, p, seconds): return print('hi') or p.moves[0]"


def make(teacher, **more):
    deadline = (timezone.now() + timedelta(days=1)).isoformat()
    settings = {"name": "Term", "game": "Tic-Tac-Toe", "deadline": deadline, "matches": 2, "opening": 0}
    response = teacher.post("contests/", **settings | more)
    assert response.status_code == 201, response.text
    return response.json()


def joined(contest, name):
    student = Owner(accounts.enrol(f"{name}@example.org", name)[0], f"{name}-bot")
    assert student.post(f"contests/join/{contest['link'].split('/')[-2]}/").json()["link"] is None
    return student


@pytest.fixture
def teacher(cast):
    return Owner(cast["owner"], "unused")


def test_a_change_keeps_the_other_settings_and_cannot_run_the_final_by_a_slip(teacher):
    contest = make(teacher, points=30, remote_move_time=120)
    address = f"/api/v1/contests/{contest['id']}/"

    def change(**changes):
        return teacher.client.patch(address, changes, "application/json")

    assert change(publish_names=True, class_list="ann@example.org,Ann").json() == contest | {"publish_names": True}
    assert Contest.objects.get().students.get().email == "ann@example.org"
    assert "in the past" in change(deadline="2001-01-01T00:00", points=5).json()["detail"]
    assert "game" in change(game="Connect4").json()["fields"]
    assert change(matches=0, class_list="bob@example.org,Bob").status_code == 400
    assert teacher.client.get(address).json() == contest | {"publish_names": True}
    assert Contest.objects.get().students.count() == 1


def test_a_student_connects_to_a_contest_that_allows_it_and_is_marked_as_remote(teacher, client):
    contest = make(teacher, remote_move_time=120)
    address = f"/api/v1/contests/{contest['id']}/"
    ann, bob = joined(contest, "Ann"), joined(contest, "Bob")
    client.force_login(ann.account)
    assert "--name Mine --contest Term" in client.get(f"/contests/{contest['id']}/").text
    assert ann.connect().status_code == 403
    assert [ann.connect(contest="term").status_code for _ in range(2)] == [200, 200]
    drain()
    assert not jobs.claimable().exists()
    assert {turn["seconds"] for turns in ann.play() for turn in turns} == {120}
    [entry] = ann.client.get(f"{address}entries/").json()["results"]
    assert (entry["agent"], entry["remote"], entry["number"], len(entry["practice"])) == ("Ann-bot", True, 1, 1)
    with pytest.raises(Refusal, match="plays only in contests"):
        plan("Achi", "Ann-bot", "Random")

    SiteSettings.objects.update_or_create(pk=1, defaults={"agent_uploads": True})
    assert bob.client.post(f"{address}entries/", {"file": SimpleUploadedFile("a.py", FIRST)}).status_code == 202
    assert ann.post(f"contests/{contest['id']}/final/").status_code == 403
    assert teacher.post(f"contests/{contest['id']}/final/").status_code == 202
    drain()
    pass_time(timing.CONNECTED + 1)
    assert teacher.client.get(address).json()["progress"].startswith("Paused until Ann-bot connects.")
    assert bob.client.get(address).json()["progress"].startswith("Paused until a remote agent connects.")
    assert ann.connect(contest="Term").status_code == 200  # though hand-ins have closed
    ann.play()
    seen = bob.client.get(address)
    assert {(row["name"], row["remote"], row["matches"]) for row in seen.json()["standings"]} == {
        ("", True, 4),
        ("Bob", False, 4),
    }
    assert "Ann" not in seen.text + bob.client.get(f"{address}entries/").text
    assert [each["owner"] for each in bob.client.get("/api/v1/players/?type=remote").json()["results"]] == [None]
    assert "seed" not in seen.text
    assert 'class="badge remote"' in client.get(f"/contests/{contest['id']}/").text
    grades = teacher.client.get(f"/contests/{contest['id']}/grades.csv").getvalue().decode("utf-8-sig")
    assert {row["name"]: row["remote"] for row in csv.DictReader(io.StringIO(grades))} == {"Ann": "remote", "Bob": ""}


def test_a_contest_that_does_not_allow_it_or_is_not_theirs_makes_no_player(teacher, cast):
    closed = make(teacher)
    ann = joined(closed, "Ann")
    assert "does not allow remote agents" in ann.connect(contest="Term").json()["detail"]
    other = make(teacher, name="Other", remote_move_time=5, class_list="bob@example.org")
    assert other["link"] is None
    assert ann.connect(contest="Other").text == ann.connect(contest="Unheard").text.replace("Unheard", "Other")
    assert ann.client.get("/api/v1/remote-players/Ann-bot/").status_code == 404
    assert [each["name"] for each in ann.client.get("/api/v1/contests/").json()["results"]] == ["Term"]
    for stranger in (ann, Owner(cast["trainer"], "")):
        for method, rest in (
            ("GET", ""),
            ("DELETE", ""),
            ("GET", "entries/"),
            ("POST", "entries/"),
            ("POST", "final/"),
        ):
            assert stranger.client.generic(method, f"/api/v1/contests/{other['id']}/{rest}").status_code == 403
    assert teacher.client.delete(f"/api/v1/contests/{other['id']}/").status_code == 204
    assert Contest.objects.count() == 1


def last_move(turn):
    return turn["moves"][-1]


def test_a_remote_entry_never_meets_the_same_luck_twice(teacher):
    save_rule_set("Short-Fowl", "fowl", {"goal": 8, "chickens": 8, "wolves": 4})
    contest = make(teacher, game="Short-Fowl", remote_move_time=5, matches=4)
    students = [joined(contest, name) for name in ("Ann", "Bob")]
    for student in students:
        student.connect(contest="Term")
    teacher.post(f"contests/{contest['id']}/final/")
    seeds = set()
    while turns := [turn for each in students for turns in each.play(last_move) for turn in turns]:
        seeds |= {turn["seed"] for turn in turns}
    played = ContestMatch.objects.filter(final=True)
    assert len(set(played.values_list("fingerprint"))) == played.count() == 12
    assert len(seeds) >= 16


def test_an_agent_is_uploaded_and_only_its_owner_reads_its_log(teacher, cast):
    def upload(who, source):
        return who.client.post("/api/v1/agents/", {"name": "Bot", "file": SimpleUploadedFile("a.py", source)})

    assert "Uploads of agents are off" in upload(teacher, FIRST).json()["detail"]
    SiteSettings.objects.update_or_create(pk=1, defaults={"agent_uploads": True})
    assert upload(teacher, FIRST).json()["number"] == 1
    assert upload(teacher, b"print('hello'); 1 / 0").json()["checking"]
    other = Owner(cast["trainer"], "")
    assert upload(other, FIRST).status_code == 400
    drain()
    version = teacher.client.get("/api/v1/agents/Bot/versions/2/").json()
    assert "ZeroDivisionError" in version["problem"] and "hello" in version["log"]
    assert other.client.get("/api/v1/agents/Bot/versions/2/").status_code == 403
    assert [each["number"] for each in other.client.get("/api/v1/agents/Bot/versions/").json()["results"]] == [2, 1]
