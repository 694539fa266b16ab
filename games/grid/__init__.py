"""Grid games: captures, connections and races for two players. One compiled engine plays any mix of their parts."""

from games.grid import picture
from games.grid.reading import read_rules
from games.grid.stock import STOCK
from games.interface import Family

FAMILY = Family(
    "grid",
    read_rules,
    "games.grid.game.GridGame",
    picture.draw,
    STOCK,
    designable=True,
    parts=("games.grid.game.PARTS",),
)
