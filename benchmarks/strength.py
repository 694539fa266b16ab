"""Wins and losses in 1,000 matches against Random after studying 500 random matches: the range over three seeds"""

from collections.abc import Iterator

from benchmarks import fixtures
from players.ai.settings import ALGORITHMS, DEFAULT_ALGORITHM
from players.models import RANDOM, Player

MATCHES = 1_000
CASES = [
    *((game, game, algorithm) for game in ("3on5sq", "5on15sq") for algorithm in ALGORITHMS),
    ("Tic-Tac-Toe", "Tic-Tac-Toe", DEFAULT_ALGORITHM),
    ("Tic-Tac-Toe", "3on5sq", DEFAULT_ALGORITHM),
]


def measure() -> Iterator[str]:
    for studied, played, algorithm in CASES:
        tables = [[fixtures.raised_ai(studied, algorithm, seed), Player.named(RANDOM)] for seed in range(3)]
        own = [fixtures.run(played, table, MATCHES)["sets"][0]["players"][0] for table in tables]
        wins, losses = (sorted(each[key] / MATCHES for each in own) for key in ("wins", "losses"))
        shares = f"won {wins[0]:.1%} to {wins[-1]:.1%}, lost {losses[0]:.1%} to {losses[-1]:.1%}"
        yield f"{algorithm}, studied {studied}, played {played}: {shares}"
