"""The API. Every reply that these tests get is held to the schema."""

import base64
import io
import json
import runpy
import subprocess
import sys
from urllib.error import HTTPError
from urllib.parse import quote

import jsonschema
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import resolve
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from common.models import Job, RateCount
from common.web import holding, rate_limits
from players import accounts
from players.models import SiteSettings
from redscience.api.policies import Requests
from tests.helpers import drain
from tests.processes import ROOT


@pytest.fixture(scope="module")
def schema():
    return SchemaGenerator().get_schema(public=True)


class Api:
    def __init__(self, schema, account):
        self.schema, self.tried = schema, set()
        self.client = Client(headers={"Authorization": f"Bearer {accounts.issue_token(account)}"})

    def __call__(self, method, path, data=None, status=None, **options):
        options = options or {"content_type": "application/json"}
        response = getattr(self.client, method)(f"/api/v1/{path}", *([data] if data is not None else []), **options)
        assert response.status_code == status if status else response.status_code < 300, response.content
        route = resolve(f"/api/v1/{path.partition('?')[0]}").route
        template = "/" + "/".join(
            f"{{{part[:-1].partition(':')[2]}}}" if "<" in part else part for part in route.split("/")
        )
        replies = self.schema["paths"][template][method]["responses"]
        promised = replies["4XX" if response.status_code >= 400 else str(response.status_code)].get("content", {})
        if response.status_code < 300:
            self.tried.add((template, method))
        if "application/json" not in promised:
            return response.getvalue()
        self._check(response.json(), promised["application/json"]["schema"])
        return response.json()

    def _check(self, reply, promised):
        """A key that the schema does not list fails too."""
        listed = self.schema["components"]["schemas"]
        closed = {name: each | {"additionalProperties": False} for name, each in listed.items()}
        whole = json.dumps(promised | {"components": {"schemas": closed}})
        jsonschema.validate(reply, json.loads(whole, object_hook=_with_null))


def _with_null(part):
    """OpenAPI 3.0 has its own way to allow null."""
    return part | {"type": [part["type"], "null"]} if part.get("nullable") else part


@pytest.fixture
def api(schema, cast):
    return Api(schema, cast["trainer"])


def try_agents_and_contests(api):
    SiteSettings.objects.update_or_create(pk=1, defaults={"agent_uploads": True})
    api("post", "agents/", {"name": "Bot", "file": SimpleUploadedFile("bot.py", b"pass")}, follow=False)
    assert api("get", "agents/Bot/versions/")["count"] == api("get", "agents/Bot/versions/1/")["number"] == 1
    Job.objects.all().delete()  # no agent need be run, and nor need the report

    settings = {"name": "Term", "game": "Mine", "deadline": "2999-01-01T00:00", "matches": 2}
    term = api("post", "contests/", settings | {"takes": "both", "remote_move_time": 9})
    contest = f"contests/{term['id']}/"
    assert api("patch", contest, {"points": 20})["points"] == 20
    api("post", f"contests/join/{term['link'].split('/')[-2]}/")
    assert api("post", f"{contest}entries/", {"ai": "Twin"})["agent"] == "Twin"
    assert api("post", "remote-players/", {"name": "Afar", "contest": "Term"})["connected"]
    assert api("get", "remote-players/Afar/")["connected"]
    assert api("post", f"{contest}final/")["state"] == "running"
    drain()
    while turns := api("get", "remote-players/Afar/turns/")["turns"]:
        answers = [{"id": turn["id"], "move": turn["moves"][0]} for turn in turns]
        assert len(api("post", "remote-players/Afar/answers/", {"answers": answers})["taken"]) == len(turns)
        drain()
    assert api("get", contest)["standings"][0]["remote"] and api("get", f"{contest}entries/")["count"] == 2
    assert api("get", "contests/")["results"][0]["state"] == "finished"
    api("delete", contest)


def test_every_operation_works_and_answers_as_the_schema_says(api, schema, command):
    validate_schema(schema)
    assert api("get", "me/") == {"name": "Trainer", "role": "trainer", "personas": ["Trainer"]}
    assert api("post", "games/", {"name": "Mine", "rules": {"sides": [4, 3]}})["players"] == 2
    assert api("get", "games/?page_size=5")["next"] and api("get", "games/mine/")["name"] == "Mine"

    api("post", "games/", {"name": "Spare", "rules": {"sides": [5, 3]}})
    api("delete", "games/Spare/")

    assert api("post", "ais/", {"name": "Eve", "algorithm": "perceptron", "offense": 0.7})["offense"] == 0.7
    changed = api("patch", "ais/Eve/", {"name": "Ada", "algorithm": "linear-svm", "alpha": 0.0002})
    assert (changed["offense"], changed["parameters"]["alpha"]) == (0.7, 0.0002)
    added = api("post", "ais/Ada/lessons/", {"tournaments": ["Random Tic-Tac-Toe 500"], "players": ["Random"]})["added"]
    api("delete", f"ais/Ada/lessons/{added[1]['id']}/")
    assert api("post", "ais/Ada/study/")["pending"] == 1
    assert api("post", "ais/Ada/train/", {"game": "Mine", "matches": 3})["pending"] == 2
    drain()
    assert api("get", "ais/Ada/study/")["pending"] == 0 and api("get", "ais/Ada/lessons/")["count"] > 1
    assert "settings are fixed" in api("patch", "ais/Ada/", {"faith": 1}, 400)["detail"]
    assert api("get", "ais/Ada/") == api("get", "players/ada/") == command("player", "Ada", "--json")
    assert api("get", "players/Ada/curves/?game=Tic-Tac-Toe&score=strength")["series"][0]["points"][-1]["y"] > 0.8
    assert api("post", "ais/Ada/forks/", {"name": "Kid", "lessons": 1})["pending"] == 1
    api("delete", "ais/Kid/")
    file = SimpleUploadedFile("ada.zip", api("get", "ais/Ada/export/"))
    api("post", "imports/", {"name": "Twin", "file": file}, follow=False)
    assert [each["name"] for each in api("get", "players/?type=ai")["results"]] == ["Ada", "Twin"]
    analysed = api("post", "analysis/", {"game": "Tic-Tac-Toe", "player": "Twin", "moves": ["1,1"], "threshold": -1})
    assert analysed["moves"] == command("analyze", "Tic-Tac-Toe", "Ada", "1,1", "--json")["moves"]
    assert analysed["automatic"] and analysed["highest_score"] > 0.375

    sets = [{"game": "Mine", "players": ["Ada", "Random"], "matches": 60}]
    cup = api("post", "tournaments/", {"name": "Cup", "sets": sets, "start": True})["id"]
    drain()
    assert api("get", f"tournaments/{cup}/")["matches"] == 60
    spare = api("post", "tournaments/", {"name": "Spare", "sets": sets})["id"]
    assert api("post", f"tournaments/{spare}/start/", {})["state"] == "running"
    assert api("post", f"tournaments/{spare}/abort/")["state"] == "aborted"
    api("delete", f"tournaments/{spare}/")
    assert api("get", "tournaments/")["results"][0]["name"] == "Cup"
    assert len(api("get", "games/Mine/leaderboard/")["results"]) == 2
    first = api("get", f"matches/?game=Mine&player=Ada&tournament={cup}")
    assert len(first["results"]) == 50 and len(api("get", first["next"].partition("/v1/")[2])["results"]) == 10

    review = f"matches/{first['results'][0]['id']}/review/"
    assert not api("post", review)["finished"]
    drain()
    moves = [each["move"] for each in api("get", review)["moves"]]
    assert moves and api("post", "reviews/", {"game": "Mine", "moves": moves}) == api("get", review)

    compared = api("post", "comparisons/", {"game": "Mine", "a": "Ada", "b": "Random"})["id"]
    assert api("post", f"comparisons/{compared}/stop/")["state"] == "stopped"
    assert api("get", "comparisons/")["results"] == [api("get", f"comparisons/{compared}/")]

    live = api("post", "play/", {"game": "Connect4", "opponents": ["Random"], "seat": 1})
    assert api("get", f"play/{live['id']}/wait/") == api("post", f"play/{live['id']}/join/", {}) == live
    assert api("get", "play/")["results"][0]["your_move"]
    assert api("post", "positions/", {"game": "Connect4"})["view"] == live["view"]
    move = {"step": live["step"], "move": "4"}
    assert len(api("post", f"play/{live['id']}/moves/", move)["moves"]) == 2
    assert "moved on" in api("post", f"play/{live['id']}/moves/", move, 409)["detail"]
    ended = api("post", f"play/{live['id']}/resign/", {"step": api("get", f"play/{live['id']}/")["step"]})
    assert ended["outcomes"] == ["lose", "win"] and api("get", f"matches/{ended['match']}/")["ending"] == "resigned"
    assert [each["move"] for each in api("get", f"matches/{ended['match']}/moves/")["moves"]] == ended["moves"]

    assert not api("post", "games/Mine/report/")["finished"] and not api("get", "games/Mine/report/")["finished"]

    try_agents_and_contests(api)
    assert api.tried == {(path, method) for path, methods in schema["paths"].items() for method in methods}


def test_an_error_names_its_cause_and_changes_nothing(api):
    assert api("post", "ais/", {"name": "Ada", "offence": 1}, 400)["fields"].keys() == {"offence"}
    assert "offense must be from 0 to 1" in api("post", "ais/", {"name": "Ada", "offense": 2}, 400)["detail"]
    assert "Ada" in api("get", "players/Ada/", status=404)["detail"]
    assert "sets.0.matches" in api("post", "tournaments/", {"name": "Cup", "sets": [{"game": "Achi"}]}, 400)["detail"]
    assert "larger than" in api("post", "games/", {"name": "x" * (3 << 20)}, 400)["detail"]
    assert "deeply" in api("post", "games/", "[" * 100_000, 400)["detail"]
    assert Client(headers={"Authorization": "Bearer made-up"}).get("/api/v1/games/").status_code == 401


def cursor(text):
    return f"matches/?cursor={quote(base64.b64encode(text.encode()))}"


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("GET", "nothing/", "", 404),
        ("POST", "nothing", "{}", 404),
        ("GET", "play/not-an-id/", "", 404),
        ("GET", f"matches/{'9' * 30}/", "", 404),
        ("GET", f"tournaments/{'9' * 5000}/", "", 404),
        ("GET", f"matches/?tournament={'9' * 30}", "", 404),
        ("GET", f"games/?page={'9' * 5000}", "", 404),
        ("GET", "games/?" + "a&" * 2000, "", 400),
        *(("GET", cursor(text), "", 404) for text in ("p=x", f"p={'9' * 18}x", f"p={'9' * 5000}", "o=-1", "p=%00")),
        ("PUT", "games/", "{}", 405),
        ("DELETE", "", "", 405),
        ("POST", "ais/", r'{"name": "Ada", "\ud800": 1}', 400),
        ("POST", "ais/", r'{"name": "Ada", "algorithm": "\ud800"}', 400),
        ("POST", "games/", r'{"name": "Mine", "rules": {"\ud800": 1}}', 400),
        ("POST", "ais/", f'{{"name": "Ada", "offense": {"9" * 5000}}}', 400),
        ("POST", "ais/", '{"name": "Ada", "offense": 1e999}', 400),
        ("POST", "ais/", b"\xff", 400),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_answered_in_json(api, method, path, body, status):
    response = api.client.generic(method, f"/api/v1/{path}", body, "application/json")
    assert response.status_code == status and response.json()["detail"]


def test_a_wrong_host_and_a_fault_of_ours_are_answered_in_json(api, monkeypatch):
    assert "Host" in api.client.get("/api/v1/games/", headers={"Host": "other.example.org"}).json()["detail"]
    monkeypatch.setattr(rate_limits, "wait_for", lambda *_: 1 / 0)
    response = Client(raise_request_exception=False).get("/api/v1/games/")
    assert response.status_code == 500 and "fault is ours" in response.json()["detail"]


def test_a_bot_joins_by_a_link_lists_its_matches_and_waits_for_its_turn(api, schema, cast):
    host = Api(schema, cast["creator"])
    live = f"play/{host('post', 'play/', {'game': 'FowlPlay', 'opponents': [None], 'seat': 1})['id']}/"
    assert api("post", f"{live}join/", {})["seat"] == api("post", f"{live}join/", {})["seat"] == 2
    assert [each["id"] in live for each in api("get", "play/")["results"]] == [True]
    mover, waiter = (host, api) if host("get", live)["legal"] else (api, host)
    assert waiter("get", f"{live}wait/?seconds=0.1")["legal"] == []
    step = mover("get", f"{live}wait/")["step"]
    asked = waiter.client.get(f"/api/v1/{live}wait/", **{holding.CAN_HOLD: True}).wsgi_request
    news, subject, seconds = asked.META[holding.HELD_FOR]
    assert 0 < seconds <= 20 and not news({subject})
    mover("post", f"{live}resign/", {"step": step})
    assert news({subject})
    ended = waiter("get", f"{live}wait/")
    assert ended["outcomes"][ended["seat"] - 1] == "win" and ended["mover"] is None
    assert api("get", f"matches/{ended['match']}/")["scores"] == ended["scores"] == ended["view"]["scores"]
    assert api("post", "positions/", {"game": "FowlPlay", "moves": ["draw"]})["chances"]["wolf"] == 0.125


def test_the_example_bot_waits_when_it_is_throttled(api, monkeypatch, capsys):
    def urlopen(request):
        response = api.client.generic(request.get_method(), request.selector, request.data or "", "application/json")
        if response.status_code >= 400:
            raise HTTPError(request.full_url, response.status_code, "", response.headers, io.BytesIO(response.content))
        return io.BytesIO(response.content)

    waits = []
    monkeypatch.setattr(Requests, "a_minute", 2)
    monkeypatch.setattr("urllib.request.urlopen", urlopen)
    monkeypatch.setattr("time.sleep", lambda seconds: (waits.append(seconds), RateCount.objects.all().delete()))
    monkeypatch.setattr(sys, "argv", ["bot.py", "http://testserver", "token"])
    runpy.run_path(ROOT / "docs/bot.py")
    assert "Result: " in capsys.readouterr().out and 1 < waits[0] <= 60


def test_requests_are_throttled(api, monkeypatch):
    monkeypatch.setattr(Requests, "a_minute", 2)
    api("get", "me/"), api("get", "me/")
    assert "throttled" in api("get", "me/", status=429)["detail"]


WORDS = st.sampled_from(["Achi", "Random", "Ada", "", "\0", "1,1", "9" * 30, 10**400, "\ud800", {"\ud800": "\udfff"}])
VALUES = st.recursive(st.none() | st.integers() | st.floats() | st.booleans() | WORDS, st.lists, max_leaves=3)
KEYS = "name game player players opponents moves seat seed matches lessons sets rules family threshold faith persona"


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=3) | VALUES)
def test_any_body_gives_a_result_or_a_refusal(api, schema, body):
    sound = {
        "ais/": {"name": "Ada"},
        "ais/Ada/forks/": {"name": "Kid"},
        "ais/Ada/train/": {"game": "Achi"},
        "games/": {"name": "Mine", "rules": {}},
        "play/": {"game": "Achi", "opponents": ["Random"]},
        "analysis/": {"game": "Achi", "player": "Random"},
        "comparisons/": {"game": "Achi", "a": "Random", "b": "Random"},
        "tournaments/": {"name": "Cup", "sets": [{"game": "Achi", "players": ["Random"] * 2, "matches": 1}]},
    }
    for path, data in sound.items():
        sent = data | body if isinstance(body, dict) else body
        assert api.client.post(f"/api/v1/{path}", sent, content_type="application/json").status_code < 500


def test_the_example_bot_plays_a_rated_match(trained, tmp_path):
    home = trained.copy(tmp_path / "home")
    with home.running("--port", 0, "--workers", 0, "--no-ready-made") as site:
        command = [
            sys.executable,
            ROOT / "docs/bot.py",
            site.printed(r"http://[\d.:]+"),
            (home.folder / "token").read_text(),
        ]
        assert "Result: " in subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert home.query("SELECT count(*) FROM tournaments_standing WHERE rated = 1") == [(2,)]
