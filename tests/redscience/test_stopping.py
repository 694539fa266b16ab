import subprocess
import sys

import pytest

from tests.processes import ROOT

SIGNAL_IN_A_FINALISER = """
import signal, sys, time
from redscience.server import stopping

class Doomed:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
stopping.{}()
try:
    Doomed()
    time.sleep(30)
except (KeyboardInterrupt, SystemExit) as stop:
    print(type(stop).__name__)
"""


@pytest.mark.parametrize(
    ("set_up", "raised"), [("exit_on_signals", "SystemExit"), ("repeat_lost_stops", "KeyboardInterrupt")]
)
def test_a_signal_that_arrives_during_a_finaliser_is_not_lost(set_up, raised):
    command = [sys.executable, "-c", SIGNAL_IN_A_FINALISER.format(set_up)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == (raised, "")
