"""`connect` and the site as real processes, with the guide's examples."""

import json
import re
import shlex
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from common.errors import Refusal
from players.remote.client.matches import Matches
from players.remote.client.processes import program_at
from players.remote.client.site import checked_address
from redscience.server.web import THREADS
from tests.helpers import plan
from tests.processes import ROOT, Home, eventually
from tests.remote import QUIET_SITE, Remote
from tests.remote_players.owner import REMEMBERING
from tournaments.running import lifecycle

GUIDE = (ROOT / "docs/remote.md").read_text()
AGENT, PLAIN_PLAYER = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
FINGERPRINTS = (
    "SELECT number, fingerprint, ending FROM tournaments_match m JOIN tournaments_set s ON s.id = m.set_id "
    "WHERE tournament_id = {} ORDER BY number"
)


def owners_computer(tmp_path, token):
    computer = Home(tmp_path / "computer", full=False)
    computer.environment |= {"REDSCIENCE_TOKEN": token, "REDSCIENCE_HOME": str(tmp_path / "never-made")}
    return computer


def trainers_site(empty, tmp_path):
    home = empty.copy(tmp_path / "site")
    home.run("user", "coach@example.org", "--name", "Coach", "--role", "trainer")
    return home, home.run("token", "Coach")


def begin(api, name, players, matches):
    sets = [{"game": "Connect4", "players": players, "matches": matches, "opening": 2, "move_time": 2}]
    return api.api("tournaments/", {"name": name, "sets": sets, "start": True, "seed": 7}).json()["id"]


def finished(api, tournament):
    eventually(lambda: api.api(f"tournaments/{tournament}/").json()["state"] == "finished")
    return api.api(f"tournaments/{tournament}/").json()["sets"][0]["players"]


@pytest.mark.slow
def test_the_results_are_those_of_an_upload_though_connect_and_the_server_are_each_killed(empty, tmp_path):
    home, token = trainers_site(empty, tmp_path)
    computer = owners_computer(tmp_path, token)
    (file := tmp_path / "agent.py").write_text(REMEMBERING)
    home.run("agent", "add", "Stored", file)
    file.write_text(REMEMBERING.replace("        return", "        __import__('time').sleep(0.01)\n        return"))

    def wait_for_a_match_under_way(after):
        played = f"SELECT count(*) FROM tournaments_match HAVING count(*) >= {after}"
        deep = "SELECT 1 FROM remote_remoteturn WHERE question LIKE '%\"own_moves\": [_, _, _%'"
        eventually(lambda: home.query(played) and home.query(deep))

    with ExitStack() as first_site, ExitStack() as later:
        api = Remote(first_site.enter_context(home.running(*QUIET_SITE, 1)), token)
        connect = ("connect", api.address, file, "--name", "Mine")
        with computer.running(*connect) as first:
            first.printed("Mine is connected")
            remote = begin(api, "Remote", ["Mine", "Random"], 48)
            wait_for_a_match_under_way(0)
        second = later.enter_context(computer.running(*connect))
        wait_for_a_match_under_way(16)
        first_site.close()
        second.printed("Lost the site")
        assert len(home.query(FINGERPRINTS.format(remote))) < 48
        home.query("UPDATE common_job SET leased_until = NULL")  # rather than wait for a killed worker's lease
        port = api.address.rpartition(":")[2]
        later.enter_context(home.running("--port", port, *QUIET_SITE[2:], 1)).printed("is at")
        stored = begin(api, "Stored", ["Stored", "Random"], 48)
        for tournament in (remote, stored):
            assert finished(api, tournament)[0]["forfeit_reason"] is None
        second.process.send_signal(signal.SIGINT)
        assert second.process.wait(30) == 0
    assert home.query(FINGERPRINTS.format(remote)) == home.query(FINGERPRINTS.format(stored))
    assert not (tmp_path / "never-made").exists()


@pytest.mark.slow
def test_the_guides_players_meet_while_more_requests_wait_than_the_site_has_threads(empty, tmp_path):
    home, token = trainers_site(empty, tmp_path)
    computer = owners_computer(tmp_path, token)
    (tmp_path / "my_agent.py").write_text(AGENT)
    with home.running(*QUIET_SITE, 1) as site, ExitStack() as running:
        api = Remote(site, token)
        typed = re.search(r"REDSCIENCE_TOKEN=your-token redscience (connect .*my_agent.*)", GUIDE)[1]
        typed = typed.replace("http://127.0.0.1:8000", api.address).replace("my_agent", f"{tmp_path}/my_agent")
        running.enter_context(computer.running(*shlex.split(typed))).printed("Mine is connected")
        plain = running.enter_context(subprocess.Popen([sys.executable, "-c", PLAIN_PLAYER, api.address, token]))
        running.callback(plain.kill)
        eventually(lambda: api.api("remote-players/Plain/").status == 200)
        players = finished(api, begin(api, "Guide", ["Mine", "Plain"], 2))
        assert [(each["wins"], each["forfeit_reason"]) for each in players] == [(1, None)] * 2

        api.api("remote-players/", {"name": "Idle"}).json()
        with ThreadPoolExecutor(3 * THREADS) as threads:
            waits = [threads.submit(api.api, "remote-players/Idle/turns/?wait=20") for _ in range(3 * THREADS)]
            assert api.api("remote-players/Idle/turns/?wait=0.3").json() == {"turns": []}
            assert not any(each.done() for each in waits)
            begin(api, "Wakes", ["Idle", "Random"], 1)
            assert {len(each.result().json()["turns"]) for each in waits} == {1}

            live = api.api("play/", {"game": "Connect4", "opponents": ["Idle"], "seat": 2}).json()["id"]
            waits = [threads.submit(api.api, f"play/{live}/wait/") for _ in range(3 * THREADS)]
            turns = eventually(lambda: api.api("remote-players/Idle/turns/").json()["turns"][1:])
            assert api.api(f"play/{live}/wait/?seconds=0.3").json()["moves"] == []
            assert not any(each.done() for each in waits)
            api.api("remote-players/Idle/answers/", {"answers": [{"id": turns[0]["id"], "move": "4"}]}).json()
            assert [each.result().json()["moves"] for each in waits] == [["4"]] * len(waits)


def test_plain_http_to_another_computer_takes_a_flag():
    for address in ("http://localhost:8000", "http://[::1]:8000", "https://games.example.org"):
        assert checked_address(f"{address}/", allow_http=False) == address
    with pytest.raises(Refusal, match="add --allow-http"):
        checked_address("http://games.example.org", allow_http=False)
    assert checked_address("http://games.example.org", allow_http=True)
    for slip in ("localhost:8000", "my_agent.py", "http://", "http://localhost:port"):
        with pytest.raises(Refusal, match="is not a site's address"):
            checked_address(slip, allow_http=True)


@contextmanager
def mock_model(asked):
    """It first names an illegal move; and then, in a chatty reply, the last legal one."""

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            asked.append((self.path, self.headers["Authorization"], body))
            last = re.search(r"legal moves are: (.*)", body["messages"][-1]["content"])[1].split(" | ")[-1]
            text = "Move: 9,9" if len(body["messages"]) == 2 else f"A corner is good.\n**Move: {last}**."
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"role": "assistant", "content": text}}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def test_the_language_model_example_plays_against_a_mock(mine, tmp_path, monkeypatch):
    asked = []
    lifecycle.start(plan("Tic-Tac-Toe", "Mine", "Random", matches=1), 1)
    program = program_at(str(ROOT / "docs/language_model.py"), None, tmp_path)
    with mock_model(asked) as address, closing(Matches(program, 1)) as matches:
        settings = {"OPENAI_BASE_URL": address, "OPENAI_MODEL": "tiny", "OPENAI_API_KEY": "key", "no_proxy": "*"}
        for name, value in settings.items():
            monkeypatch.setenv(name, value)

        def choose(turn):
            move = matches.move(turn | {"seconds": 30})[0]
            path, key, body = asked[-1]
            assert (path, key, body["model"], move) == ("/v1/chat/completions", "Bearer key", "tiny", turn["moves"][-1])
            assert turn["rules"] in body["messages"][0]["content"] and turn["board"] in body["messages"][1]["content"]
            return move

        assert len(mine.play(choose)) == len(asked) / 2 >= 2
