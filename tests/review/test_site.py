import pytest
from django.test import Client

from common.errors import Refusal
from common.models import Job
from curriculum.evaluation import exams
from games.models import RuleSet
from players.models import Player
from redscience.bench import fixtures
from tests.helpers import drain, plan, run
from tournaments.models import LiveMatch, Match
from tournaments.playground import seating
from tournaments.playground.match import PlaygroundMatch
from tournaments.review import reviewing
from tournaments.review.models import Review

pytestmark = pytest.mark.django_db
LOST = ["2,2", "1,2", "3,2", "1,1", "3,3", "1,3"]


def recorded(moves, game="Tic-Tac-Toe", resign=False):
    """A match between two guests, and the address of its review."""
    match = PlaygroundMatch.read(seating.begin(RuleSet.named(game), "guest", ["guest"], seat=0).pk)
    for move in moves:
        match.move(match.chooser, match.live.step, move)
    if resign:
        match.resign(match.chooser, match.live.step)
    return f"/matches/{match.live.match_id}/review/"


def reviewed(client, *arguments, **options):
    client.post(address := recorded(*arguments, **options))
    drain()
    return address


def test_the_command_and_the_api_give_the_same(command, client):
    found = command("review", "Tic-Tac-Toe", *LOST, "--json")
    assert found["turning"] == 5 and found["judge"] == "Perfect" and found["luck"] is None
    assert {"number": 5, "move": "3,3", "seat": 1, "mark": "blunder", "better": "1,3", "proved": True}.items() <= (
        found["moves"][4].items()
    )
    assert found["accuracy"][0] < found["accuracy"][1] < 1
    answer = client.post("/api/v1/reviews/", {"game": "Tic-Tac-Toe", "moves": LOST}, "application/json")
    assert answer.json() == found | {"finished": True, "failure": ""}
    assert client.get(f"/api/v1{recorded(LOST)}").json() == answer.json()
    assert "Move 5 turned" in command("review", "Tic-Tac-Toe", *LOST)
    with pytest.raises(Refusal, match=r"Move 2, .2,2., is not legal"):
        command("review", "Tic-Tac-Toe", "2,2", "2,2")


def test_a_review_is_a_job_that_is_kept_and_limited(client, monkeypatch):
    address = recorded(LOST)
    assert "takes a few seconds" in client.get(address).text and not Review.objects.exists()
    assert "Working back" in client.post(address, follow=True).text
    monkeypatch.setattr(reviewing, "UNDER_WAY_FOR_GUESTS", 1)
    other = recorded(LOST[:3], resign=True)
    assert "1 reviews under way" in client.post(other, follow=True).text
    drain()
    assert "Move 5 turned" in client.post(address, follow=True).text and not Job.objects.exists()
    monkeypatch.setattr(reviewing, "KEPT", 1)
    client.post(other)
    assert Review.objects.get().findings is None


def test_the_page_opens_at_the_losing_move_and_lets_one_try_again(client):
    address = reviewed(client, LOST)
    assert client.get(address).context["finding"].number == 5
    assert client.get(address, {"at": 5, "then": 9}).context["variation"] == 1
    trying = client.get(address, {"at": 5, "try": ""})
    assert "would have" not in trying.text and 'name="pick"' in trying.text
    assert not client.get(address, {"at": 5, "try": "", "pick": "2,1"}).context["tried"]["right"]
    assert "You found it" in client.get(address, {"at": 5, "try": "", "pick": "1,3"}).text
    assert "tried" not in client.get(address, {"at": 5, "try": "", "pick": "2,2"}).context
    for at in range(8):
        assert client.get(address, {"at": at, "better": ""}).status_code == 200

    assert "notice error" in client.post(address, {"at": 4, "move": "2,2"}, follow=True).text
    assert LiveMatch.objects.count() == 1
    page = Client().post(address, {"at": 4, "move": "1,3"}, follow=True)
    assert page.context["history"][:5] == [*LOST[:4], "1,3"] and page.context["to_move"]
    assert not page.context["live"].rated and Match.objects.count() == 1


def test_an_ai_explains_its_own_replays_and_exam_mistakes_unasked(client, cast):
    ai = Player.named(fixtures.raised_ai("Tic-Tac-Toe").name)
    run(plan("Tic-Tac-Toe", ai.name, ai.name, matches=2))
    replay = client.get(Match.objects.last().get_absolute_url(), {"at": 2})
    assert replay.context["explainer"] == ai and replay.context["explained"][0]["reasons"]
    exam = exams.request_solved(ai, RuleSet.named("Tic-Tac-Toe"), cast["owner"])
    drain()
    page = client.get(exam.get_absolute_url())
    assert "is the only move that" in page.text and f"{ai} likes" in page.text


def test_a_resignation_in_a_sound_position_has_no_losing_move(client):
    assert "No move lost this match" in client.get(reviewed(client, LOST[:1], resign=True)).text
    assert "nothing to review" in client.get(reviewed(client, [], resign=True)).text


def test_the_best_judge_is_found_and_a_kept_review_is_renewed_for_it(command):
    arguments = "review", "Connect4", "4545454", "--json"
    found = command(*arguments)
    assert "search" in found["judge"] and "Coaching" in found["advice"]
    weak = fixtures.coached_ai("Connect4", 2)
    assert "search" in command(*arguments)["judge"]
    strong = fixtures.coached_ai("Connect4", 1_500)
    assert command(*arguments)["judge"] == strong.name != weak.name
