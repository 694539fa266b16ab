"""The real thing: separate processes, on a real data folder."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from queue import Empty

import pytest
from kombu import Connection

from redscience.server.transport import Transport
from tests.processes import RECORD, ROOT, eventually


def test_the_same_seed_gives_the_same_record_with_one_worker_or_two(trained, tmp_path):
    records = []
    for workers in (1, 2):
        home = trained.copy(tmp_path / str(workers))
        home.run("match", "Connect4", "MCTS-100", "Random", "-n", 600, "--seed", 5, "--workers", workers)
        records.append(home.query(RECORD))
    assert records[0] == records[1]
    assert len({fingerprint for _, fingerprint, *_ in records[0]}) > 550


def test_the_first_serve_coaches_opponents_and_ctrl_c_stops_that_quietly(trained, tmp_path):
    home = trained.copy(tmp_path / "home")
    with home.running("--port", 0, "--workers", 1) as site:
        eventually(lambda: home.query("SELECT 1 FROM curriculum_part WHERE done AND id > 1"), site.log.read_text)
        assert (site.press_ctrl_c(), site.group()) == (0, [])
    assert "Ready-Connect4" in site.log.read_text() and "Traceback" not in site.log.read_text()
    assert home.query("SELECT name FROM common_worker") == []


STOPPED_IN_A_QUERY = """
from django.db import connection
from common import jobs
from common.jobs import runner

def step(lease):
    driver = connection.connection
    driver.pgconn.send_query(b"SELECT 1") if connection.vendor == "postgresql" else driver.close()
    raise SystemExit(0)

runner.import_string = lambda path: step
jobs.request(jobs.Work("strength", 0))
runner.run_slice()
"""


def test_a_stop_that_spoils_the_connection_still_hands_the_job_back(empty, tmp_path):
    home = empty.copy(tmp_path / "home")
    home.manage("shell", "-c", STOPPED_IN_A_QUERY)
    assert home.query("SELECT lease, attempts FROM common_job") == [(None, 0)]


def test_web_processes_share_a_port_with_no_other_site_and_one_that_dies_is_replaced(trained, tmp_path):
    home = trained.copy(tmp_path / "home")
    with home.running("--host", "0.0.0.0", "--port", 0, "--web", 2, "--workers", 0, "--no-ready-made") as site:
        port = int(site.printed(r"http://[\d.:]+").rpartition(":")[2])
        proxied = {"Host": "club.example.org", "X-Forwarded-Proto": "https"}

        def visits():
            """Each on a new connection, and so to either process."""
            for _ in range(20):
                with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
                    connection.request("GET", "/api/v1/games/", headers=proxied)
                    assert connection.getresponse().status == 200

        visits()
        [second] = set(site.group()) - {site.process.pid}
        os.kill(second, signal.SIGKILL)
        eventually(lambda: second not in site.group())
        visits()
        assert home.forked("--port", port, "--web", 2).stderr.startswith("Cannot listen")
        assert len(site.group()) == 2
        site.process.kill()
        assert eventually(lambda: site.group() == [], seconds=30)


def test_workers_end_when_their_parent_is_killed(trained, tmp_path):
    with trained.copy(tmp_path / "home").running("worker", "--concurrency", 1) as workers:
        eventually(lambda: len(workers.group()) == 2)
        workers.process.kill()
        assert eventually(lambda: workers.group() == [], seconds=30)


@pytest.mark.parametrize("arguments", [["player", "Nobody", "--json"], ["matsh"], ["ai", "create"]])
def test_a_refusal_is_one_line_on_standard_error(trained, arguments):
    done = trained.attempt(*arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)


def test_every_command_is_also_djangos_and_a_stray_module_does_not_shadow_ours(trained, tmp_path):
    (tmp_path / "games.py").write_text("raise SystemExit('shadowed')")
    manage = [sys.executable, ROOT / "manage.py", "player", "Ada"]
    done = subprocess.run(manage, env=trained.environment, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.strip() == trained.run("player", "Ada", cwd=tmp_path)


def test_showing_a_player_loads_none_of_the_heavy_libraries(trained):
    command = [sys.executable, "-X", "importtime", *trained.command("player", "Ada")[1:]]
    log = subprocess.run(command, env=trained.environment, capture_output=True, text=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "django" in loaded and loaded.isdisjoint({"numpy", "numba", "sklearn", "celery"})


def test_the_folder_transport_delivers_each_message_once_to_two_consumers(tmp_path):
    def channel():
        return Connection("memory://localhost", transport=Transport, transport_options={"folder": tmp_path}).channel()

    def consume(_):
        own, got = channel(), []
        while True:
            try:
                got.append(own._get("work"))
            except Empty:
                continue
            if got[-1] == "stop":
                return got[:-1]

    with ThreadPoolExecutor(2) as pool:
        consumers, producer = pool.map(consume, range(2)), channel()
        for message in [*range(300), "stop", "stop"]:
            producer._put("work", message)
        assert sorted(message for got in consumers for message in got) == list(range(300))
