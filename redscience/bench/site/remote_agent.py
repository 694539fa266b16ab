"""A random agent that plays a tournament over loopback, recorded and rated, against kaggle-environments' ConnectX"""

import contextlib
import io
import os
import subprocess
import time
from collections.abc import Iterator
from functools import partial

from django.conf import settings

from common.errors import Refusal
from players import accounts
from players.models import RANDOM, Player
from redscience.bench import fixtures
from redscience.bench.figures import Figure, peer, rates
from redscience.bench.quick.agents import TRIVIAL, connectx_moves
from redscience.bench.site import load
from redscience.server import pool, queue
from tournaments.models import Tournament
from tournaments.record.results import results
from tournaments.running import lifecycle

ALL_CORES = True
MATCHES = 2_048  # so that its waves are of the full size


def measure(matches: int = MATCHES) -> Iterator[Figure]:
    with contextlib.redirect_stdout(io.StringIO()):  # it names each of its games that lacks a library
        connectx = peer("kaggle_environments").make("connectx")
    token = accounts.issue_token(accounts.enrol("owner@example.org", "Owner", "trainer")[0])
    (file := settings.HOME / "trivial.py").write_bytes(TRIVIAL)
    queue.connect_doorbell()
    with contextlib.ExitStack() as running:
        address = load.start_site(running, workers=1)
        command = pool.command("redscience", "connect", f"http://{address}", file, "--name", "Afar")
        environment = os.environ | {"REDSCIENCE_TOKEN": token}
        connect = running.enter_context(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE))
        running.callback(connect.terminate)
        if not (connect.stdout and connect.stdout.readline()):
            raise Refusal("The agent did not connect; the cause is above.")
        _moves(2)  # starts its process and the worker, as making the environment is left out of theirs
        ours, theirs = rates(partial(_moves, matches), partial(connectx_moves, connectx))
    yield Figure("its own moves", ours / 2, "a second", "ConnectX", theirs, 2, detail="half of those against Random")
    yield Figure("both players' moves", ours, "a second", "ConnectX", theirs)


def _moves(matches: int) -> int:
    tournament = fixtures.plan("Connect4", [Player.named("Afar"), Player.named(RANDOM)], matches)
    lifecycle.start(tournament, seed=tournament.pk)
    while tournament.state == Tournament.State.RUNNING:
        time.sleep(0.1)
        tournament.refresh_from_db()
    found = results(tournament)
    if trouble := found["failure"] or found["sets"][0]["players"][0]["forfeit_reason"]:
        raise Refusal(trouble)
    return int(found["moves"])
