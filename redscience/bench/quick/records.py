"""Importing ten times the matches, as Connect4 digit strings and as SGF: the processor time of each"""

import io
import random
import time
from collections.abc import Callable, Iterator
from functools import partial

from common.jobs import runner
from games import registry
from games.position import Position
from redscience.bench.figures import Figure, rates
from tournaments.models import Tournament
from tournaments.running import importing

DISTINCT = 100  # random matches, which the files repeat


def measure() -> Iterator[Figure]:
    for game, write, few in (("Connect4", "".join, 1_000), ("Hex7", _sgf, 300)):
        matches = _random_matches(game, write)
        _import(matches)
        small, large = (partial(_import, matches * (count // DISTINCT)) for count in (few, 10 * few))
        theirs, ours = (1 / rate for rate in rates(small, large, clock=time.process_time))
        yield Figure(f"{10 * few:,} of {game}", ours, "s", f"{few:,}", theirs, 11, at_most=True)


def _random_matches(game: str, write: Callable[[list[str]], str]) -> bytes:
    chance = random.Random(0)
    lines = []
    for _ in range(DISTINCT):
        position = Position.start(registry.stock_game(game))
        while not position.over:
            position = position.play(chance.choice(position.moves))
        lines.append(f"{write(position.history)}\n")
    return "".join(lines).encode()


def _sgf(moves: list[str]) -> str:
    nodes = (f";{'BW'[made % 2]}[{chr(96 + int(move[0]))}{move[2]}]" for made, move in enumerate(moves))
    return f"(;GM[11]SZ[7]{''.join(nodes)})"


def _import(data: bytes) -> int:
    tournament = importing.start(Tournament.free_name("Imported"), io.BytesIO(data), None, None)
    runner.finish(tournament.work)
    assert tournament.sets.get().recorded == data.count(b"\n")
    return 1
