"""Random matches and MCTS at each stock grid game, from the start, against OpenSpiel's C++"""

from collections.abc import Iterator

from redscience.bench import openspiel
from redscience.bench.figures import Figure

PEERS = {
    "Reversi": "othello",
    "Hex7": "hex(board_size=7)",
    "Hex11": "hex(board_size=11)",
    "Breakthrough": "breakthrough",
    "Clobber": "clobber",
}


def measure() -> Iterator[Figure]:
    for name, theirs in PEERS.items():
        yield from openspiel.speeds(name, theirs)
