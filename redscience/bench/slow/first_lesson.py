"""Wins in 1,000 matches against Random after studying 500 random matches: the worst of three seeds"""

from collections.abc import Iterator

from players.ai.algorithms import ALGORITHMS, DEFAULT_ALGORITHM
from players.models import RANDOM, Player
from redscience.bench import fixtures
from redscience.bench.figures import Figure

MATCHES = 1_000
CASES = [  # the game studied, the game played, the algorithm and the target
    *(("3on5sq", "3on5sq", algorithm, 95) for algorithm in ALGORITHMS),
    *(("5on15sq", "5on15sq", algorithm, 90) for algorithm in ALGORITHMS),
    ("Tic-Tac-Toe", "Tic-Tac-Toe", DEFAULT_ALGORITHM, 85),
    ("Tic-Tac-Toe", "3on5sq", DEFAULT_ALGORITHM, 90),
]


def measure() -> Iterator[Figure]:
    for studied, played, algorithm, target in CASES:
        tables = [[fixtures.raised_ai(studied, algorithm, seed), Player.named(RANDOM)] for seed in range(3)]
        own = [fixtures.run(played, table, MATCHES)["sets"][0]["players"][0] for table in tables]
        won = min(each["wins"] for each in own) / MATCHES
        lost = max(each["losses"] for each in own) / MATCHES
        work = f"{algorithm}, studied {studied}, played {played}"
        yield Figure(work, 100 * won, "% won", target=target, detail=f"lost at most {lost:.1%}")
