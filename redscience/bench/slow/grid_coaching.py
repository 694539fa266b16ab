"""The default algorithm at grid games after coaching, with no lookahead, against MCTS-1000"""

from collections.abc import Iterator

from games.grid import stock
from games.models import save_rule_set
from players.models import Player
from redscience.bench import fixtures
from redscience.bench.figures import Figure

COACHING, MATCHES, OPENING, SEED = 3_000, 100, 2, 1
STOCK = ("Reversi", "Hex7", "Breakthrough")
VARIANTS = {
    "Reversi-6x6": stock.reversi(6, 6),
    "Reversi-10x6": stock.reversi(10, 6),
    "Hex9": stock.hex_game(9, 9),
    "Breakthrough-6x6": stock.breakthrough(6, 6),
}


def measure() -> Iterator[Figure]:
    for name, record in VARIANTS.items():
        save_rule_set(name, "grid", record)
    for name in (*STOCK, *VARIANTS):
        players = [fixtures.coached_ai(name, COACHING, seed=SEED), Player.named("MCTS-1000")]
        own = fixtures.run(name, players, MATCHES, OPENING)["sets"][0]["players"][0]
        detail = "{:.0%} to {:.0%}".format(*own["intervals"]["score"]) + f", after {COACHING:,} matches"
        yield Figure(name, 100 * own["score"], "% score", target=50 if name in STOCK else 40, detail=detail)
