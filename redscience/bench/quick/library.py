"""`redscience.play` between two loaded AIs, against the same matches by `match`, which also records and rates them"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import redscience
from curriculum.exchange.writing import export
from players.models import Player
from redscience.bench import fixtures
from redscience.bench.figures import Figure, counted, rates

GAME, MATCHES, OPENING = "Connect4", 2_000, 4


def measure() -> Iterator[Figure]:
    ais = [fixtures.raised_ai(GAME, seed=seed) for seed in (1, 2)]
    play = partial(redscience.play, GAME, [*map(_loaded, ais)], opening=OPENING)
    play(2)
    fixtures.run(GAME, ais, 2, OPENING)
    ours, theirs = rates(counted(MATCHES, play, MATCHES), counted(MATCHES, fixtures.run, GAME, ais, MATCHES, OPENING))
    yield Figure(GAME, ours, "matches a second", "match", theirs, 1)


def _loaded(ai: Player) -> redscience.Player:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "ai.zip"
        file.write_bytes(export(ai))
        return redscience.load(file)
