"""No request waits for the compiler, and none is lost or done twice for that."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import transaction

from common import readiness
from common.compiled import cache
from common.progress import Step
from players import precompile
from redscience.management import compiling
from redscience.server import building
from tests import transactions
from tests.pages import Browser
from tests.processes import eventually
from tests.remote import QUIET_SITE, Remote
from tournaments.models import LiveMatch
from tournaments.playground.match import PlaygroundMatch


def without_reversi(key):
    if key == "grid":
        raise readiness.NotReady(key, Step("Preparing games like Reversi", 1, 4, "parts"))


@pytest.mark.parametrize("who", [None, "creator"])
def test_a_form_is_kept_while_its_game_is_prepared_and_then_counts_once(cast, who):
    browser = Browser(cast.get(who))
    browser.open("/play/?game=Reversi&opponent=Random")
    form = next(each for each in browser.page.forms if "opponent" in each.fields())
    with readiness.guarded(without_reversi):
        waiting = browser.send(*form.request({}))
        assert browser.get("/", headers={"Preparing": "grid"}).json()["how_far"] == "1 of 4 parts"
        assert browser.get("/", headers={"Preparing": "line"}).json() == {"ready": True}
    assert waiting.response.status_code == 503 and "Preparing games like Reversi" in waiting.text
    assert not LiveMatch.objects.exists()
    kept = json.loads(re.search(r'id="sent-fields"[^>]*>([^<]*)', waiting.text)[1])
    again = waiting.address, {name: [value] for name, value in kept}
    assert again[1] == form.fields()
    for _ in range(2):
        assert browser.send(*again).address == LiveMatch.objects.get().get_absolute_url()


def test_the_api_says_when_to_try_again(cast, client, command):
    token = {"Authorization": f"Bearer {command('token', 'Creator').strip()}"}

    def begin(game):
        return client.post("/api/v1/play/", {"game": game, "opponents": ["Random"]}, "application/json", headers=token)

    with readiness.guarded(without_reversi):
        refused = begin("Reversi")
        assert (refused.status_code, refused["Retry-After"]) == (503, "2")
        assert "Nothing was changed" in refused.json()["detail"] and not LiveMatch.objects.exists()
        assert begin("Tic-Tac-Toe").status_code == 201


def test_the_tests_notice_a_kernel_in_a_transaction(db, client, monkeypatch):
    monkeypatch.setattr(PlaygroundMatch, "play_on", transaction.atomic(PlaygroundMatch.play_on))
    client.post("/play/", {"game": "Tic-Tac-Toe", "opponent": "MCTS-100", "seat": 1})
    assert "in play_on" in transactions.take_offences()[0]


def test_a_command_says_what_it_waits_for(monkeypatch, capsys):
    group = precompile.group_named("grid")
    monkeypatch.setattr(precompile.Group, "missing", lambda group: group.entries[1:])
    compiling._report(group.entries[1])
    assert f"Preparing games like Reversi: part 2 of {len(group.entries)}" in capsys.readouterr().err


def test_a_cache_that_cannot_be_written_is_replaced_for_the_sites_lifetime(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setattr(cache, "FOLDER", tmp_path / "file" / "kernels")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(cache.FOLDER))
    with building.writable_cache():
        assert precompile.can_save() and building.os.environ["NUMBA_CACHE_DIR"] == str(cache.FOLDER)
    assert not cache.FOLDER.exists()


@pytest.mark.slow
def test_on_an_empty_cache_one_begins_reversi_while_others_play_tic_tac_toe(empty, tmp_path):
    home = empty.copy(tmp_path / "home")
    home.run("user", "person@example.org", "--name", "Person")
    token = home.run("token", "Person")
    (tmp_path / "file").touch()
    home.environment["NUMBA_CACHE_DIR"] = str(tmp_path / "file" / "kernels")  # empty, and it cannot even be made
    waits = []

    def patiently(visitor, path, data):
        while (reply := visitor.api(path, data)).status == 503:
            waits.append(reply.text)
            assert visitor.ask("/").status == 200
            time.sleep(2)
        return reply.json()

    def play(site, game):
        visitor = Remote(site, token)
        live = patiently(visitor, "play/", {"game": game, "opponents": ["MCTS-100"]})
        while not live["outcomes"]:  # once it has begun, it never waits again
            live = visitor.api(f"play/{live['id']}/moves/", {"step": live["step"], "move": live["legal"][0]}).json()

    with home.running(*QUIET_SITE, 1) as site, ThreadPoolExecutor() as visitors:
        for each in [visitors.submit(play, site, game) for game in ("Tic-Tac-Toe", "Reversi", "Tic-Tac-Toe")]:
            each.result()
        assert site.press_ctrl_c() == 0
        eventually(lambda: not site.group())
    assert all("Preparing" in words for words in waits) and any("Reversi" in words for words in waits)
    assert home.query("SELECT COUNT(*), COUNT(match_id) FROM tournaments_livematch") == [(3, 3)]
    assert not re.search("Traceback|ERROR", site.log.read_text())
