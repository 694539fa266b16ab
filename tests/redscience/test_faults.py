"""Real processes, and all that can go wrong with them. The record and the models must come out as if nothing had."""

import os
import signal
import sqlite3
from contextlib import closing
from itertools import pairwise

import pytest
import redis

from common.files.arrays import unpack
from tests import services
from tests.processes import RECORD, Home, eventually
from tournaments.arithmetic import ratings
from tournaments.arithmetic.skill import Skill

pytestmark = pytest.mark.slow


PLAN = """game,matches,player1,player2,opening
3on5sq,1000,Ada,Random,0
Connect4,400,Ada,MCTS-100,2
Connect4,4600,Random,Ada,0
"""
QUEUE_LESSON = (
    "from curriculum.study import lessons\n"
    "from players.models import Player; from tournaments.models import Tournament\n"
    "ada = Player.named('Ada'); lessons.add(ada, [Tournament.named('plan')], seed=7); lessons.study(ada)"
)
RING = (
    "from common import jobs; from redscience.server import queue\n"
    "queue.connect_doorbell(); [jobs.ring() for _ in range(9)]"
)
TOTAL = 500 + 6000
MATCHES = "SELECT count(*) FROM tournaments_match"
LEARNED = "SELECT count(*) FROM curriculum_part WHERE done"
BUSY = "SELECT worker FROM common_job WHERE lease IS NOT NULL"


def count(home, sql):
    return home.query(sql)[0][0]


def queue_plan(home, text=PLAN, name="plan"):
    (home.folder / f"{name}.csv").write_text(text)
    home.run("tournament", home.folder / f"{name}.csv", (home.folder / "token").read_text(), "--seed", 5, "--queue")


def model_of(home):
    rows = home.query("SELECT game_id, arrays FROM players_weights WHERE state = 'current' ORDER BY game_id")
    learned = ("weights", "last_weights", "calibration", "moves_studied")  # the other arrays hold times of day
    return [(game, [unpack(arrays)[name].tobytes() for name in learned]) for game, arrays in rows]


def result_of(home):
    standings = "SELECT player_id, game_id, mu, sigma, won, drawn, lost, moves FROM tournaments_standing ORDER BY 1, 2"
    return home.query(RECORD), home.query(standings), model_of(home)


@pytest.fixture(scope="module")
def queued(trained, tmp_path_factory):
    """A tournament and a lesson on it, both waiting for workers."""
    home = trained.copy(tmp_path_factory.mktemp("queued") / "home")
    queue_plan(home)
    home.manage("shell", "-c", QUEUE_LESSON)
    return home


@pytest.fixture(scope="module")
def undisturbed(queued, tmp_path_factory):
    home = queued.copy(tmp_path_factory.mktemp("undisturbed") / "home")
    home.run("ai", "study", "Ada")
    assert count(home, MATCHES) == TOTAL
    return result_of(home)


class Trouble:
    """Faults, each brought about while a worker holds a job."""

    def __init__(self, home, site):
        self.home, self.site = home, site

    def wait(self, condition):
        return eventually(condition, self.site.log.read_text)

    def progress(self, sql):
        before = count(self.home, sql)
        self.wait(lambda: count(self.home, sql) > before)

    def busy_worker(self):
        def living():
            return {int(name.rpartition(":")[2]) for (name,) in self.home.query(BUSY)} & set(self.site.group())

        return self.wait(living).pop()

    def end_leases(self):
        self.home.query("UPDATE common_job SET leased_until = '2000-01-01'")  # rather than wait half a minute

    def kill_a_worker(self):
        os.kill(self.busy_worker(), signal.SIGKILL)
        self.end_leases()

    def stall_a_worker(self, sql):
        """It wakes after another has done its slice, and tries to write the same results again."""
        while True:
            os.kill(pid := self.busy_worker(), signal.SIGSTOP)
            if not self._in_a_transaction() and any(name.endswith(f":{pid}") for (name,) in self.home.query(BUSY)):
                break
            os.kill(pid, signal.SIGCONT)  # the database itself would make the others wait
        self.end_leases()
        self.progress(sql)
        os.kill(pid, signal.SIGCONT)

    def _in_a_transaction(self):
        if self.home.full:
            return count(self.home, f"SELECT count(*) {self._others} AND xact_start IS NOT NULL")
        with closing(sqlite3.connect(self.home.folder / "redscience.sqlite3", timeout=0.3)) as database:
            try:
                database.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError:
                return True
        return False

    def upset_the_broker(self):
        if self.home.full:
            redis.Redis.from_url(self.home.redis.url).flushall()
            self.home.redis.kill()
            self.home.redis.start()
        else:
            for message in (self.home.folder / "queue").iterdir():
                message.unlink(missing_ok=True)

    def drop_connections(self):
        """SQLite has none to drop."""
        if self.home.full:
            self.busy_worker()
            self.home.query(f"SELECT pg_terminate_backend(pid) {self._others}")
            self.end_leases()

    _others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"


def test_no_fault_changes_the_record_or_the_model(queued, undisturbed, tmp_path):
    home = queued.copy(tmp_path / "home")
    with home.running("--port", 0, "--workers", 2, "--no-ready-made") as site:
        trouble = Trouble(home, site)
        home.manage("shell", "-c", RING)  # the same task, for both workers at once
        trouble.progress(MATCHES)
        trouble.stall_a_worker(MATCHES)
        for fault in (trouble.kill_a_worker, trouble.drop_connections, trouble.upset_the_broker):
            fault()
            trouble.progress(MATCHES)
        trouble.busy_worker()
    assert count(home, MATCHES) < TOTAL  # leaving the block killed the whole site outright
    trouble.end_leases()
    with home.running("worker", "--concurrency", 2) as trouble.site:
        trouble.progress(LEARNED)
        trouble.stall_a_worker(LEARNED)
        trouble.kill_a_worker()
        assert count(home, "SELECT count(*) FROM curriculum_lesson WHERE pending")
        trouble.wait(lambda: not count(home, "SELECT count(*) FROM curriculum_lesson WHERE pending"))
        assert home.run("health", "--json")["status"] == "ok"
        assert (trouble.site.press_ctrl_c(), trouble.site.group()) == (0, [])
    assert result_of(home) == undisturbed


def test_an_interrupted_command_is_backed_up_and_finished_on_the_other_database(queued, undisturbed, tmp_path):
    home, backup = queued.copy(tmp_path / "home"), tmp_path / "site.backup"
    with home.running("ai", "study", "Ada") as command:
        Trouble(home, command).progress(MATCHES)
        home.run("backup", backup)
        assert command.press_ctrl_c() == 130
    assert "not empty" in home.forked("restore", backup).stderr
    other = Home(tmp_path / "other", full=False)
    other.run("restore", backup)
    assert 500 < count(other, MATCHES) < TOTAL
    if services.POSTGRES:  # and back again
        other.run("backup", backup)
        (other := home).run("restore", backup, "--replace")
    other.run("ai", "study", "Ada")
    assert result_of(other) == undisturbed


def test_two_tournaments_at_once_leave_the_ratings_of_a_serial_replay(trained, tmp_path):
    home = trained.copy(tmp_path / "home")
    queue_plan(home, "game,matches,player1,player2\n3on5sq,3000,Ada,Random\n3on5sq,300,Ada,MCTS-100\n", "one")
    queue_plan(home, "game,matches,player1,player2\n3on5sq,3000,Random,Ada\n3on5sq,300,MCTS-100,Random\n", "two")
    with home.running("worker", "--concurrency", 2) as workers:
        eventually(lambda: not count(home, "SELECT count(*) FROM common_job"), workers.log.read_text)
    seats = home.query(
        "SELECT s.standing_id, s.outcome, t.tournament_id FROM tournaments_seat s JOIN tournaments_match m "
        "ON m.id = s.match_id JOIN tournaments_set t ON t.id = m.set_id WHERE s.number > 0 ORDER BY m.id, s.seat"
    )
    assert len(seats) == 2 * 6600 and sum(a[2] != b[2] for a, b in pairwise(seats)) > 2
    skills = {}
    for table in zip(seats[::2], seats[1::2], strict=True):
        (a, b), outcomes, _ = zip(*table, strict=True)
        before = [skills.get(a, Skill()), skills.get(b, Skill())]
        skills[a], skills[b] = ratings.rate(before, outcomes, ratings.expected_chances(before)[0].draw)
    stored = home.query("SELECT id, mu, sigma, margin, rated FROM tournaments_standing WHERE rated > 0")
    assert {pk: Skill(*rest) for pk, *rest in stored} == skills
