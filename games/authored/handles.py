"""A file's machine code behind the engine's compiled interfaces."""

from typing import NamedTuple

import numpy as np

from games.authored.translation.machine import Machine
from games.kernel import Referee, Rollouts


class Tables(NamedTuple):
    referee: Referee


def referee(machine: Machine, apply: str = "apply") -> Referee:
    names = [apply if name == "apply" else name for name in Referee.methods]
    return Referee.of_addresses([*map(machine.code.address, names)], 0, machine)


def rollouts(machine: Machine, allowed_steps: int) -> Rollouts:
    allowed = np.array([allowed_steps], np.int64)
    return Rollouts.of_addresses([machine.code.address("play_out")], allowed.ctypes.data, (machine, allowed))
