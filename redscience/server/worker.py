"""One worker process, as its pool starts it: `python -m redscience.server.worker PARENT_PID [KIND SUBJECT]`."""

import contextlib
import logging
import os
import sys
import threading
import time

import django

from common.errors import Refusal
from common.files import disk
from redscience.operations import occupancy
from redscience.server.stopping import end_with, exit_on_signals

SWEEP_SECONDS = 3

log = logging.getLogger("redscience.server.worker")


def main(parent: str, *only: str) -> None:
    exit_on_signals()
    end_with(int(parent))
    django.setup()
    occupancy.enter()
    from common import interrupts, jobs
    from common.jobs import heartbeats, runner

    if only:
        with contextlib.suppress(Refusal), interrupts.unmasked():  # the command that we help reports it
            runner.finish(jobs.Work(only[0], int(only[1])))
        return
    from redscience.server import queue

    if hasattr(os, "nice"):
        os.nice(5)  # people at the site go first; but not by so much that a worker with a lock is left waiting
    queue.connect_doorbell()
    threading.Thread(target=_sweep, daemon=True).start()
    # One task at a time, in this process: nothing forks, so nothing can hang in a forked numerical library.
    alone = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    log.info("Worker %s started", jobs.worker_name())
    try:
        queue.app.WorkController(pool_cls="solo", concurrency=1, hostname=f"redscience-{os.getpid()}", **alone).start()
    finally:
        heartbeats.sign_off()


def _sweep() -> None:
    """Wake workers for jobs that nothing announced: an expired lease, a lost message, or a command's leftovers."""
    from django.db import connection

    from common import jobs
    from common.jobs import heartbeats

    while True:
        try:
            heartbeats.beat()
            jobs.forget_future_turns()
            jobs.request_due()
            if jobs.claimable().exists():
                jobs.ring()
        except Exception as error:
            log.warning("Could not sweep for jobs: %s", disk.trouble(error) or error)
            connection.close()
        time.sleep(SWEEP_SECONDS)


if __name__ == "__main__":
    main(*sys.argv[1:])
