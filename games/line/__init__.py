"""Line games, the tic-tac-toe family: one compiled engine, driven by rule-set records."""

from games.interface import Family
from games.line import picture
from games.line.reading import read_rules
from games.line.stock import STOCK
from games.perfect_bot import BOTS, KINDS

FAMILY = Family(
    "line",
    read_rules,
    "games.line.game.LineGame",
    picture.draw,
    STOCK,
    KINDS,
    BOTS,
    standard="Perfect",
    levels={"expert": "Perfect"},
    designable=True,
    parts=("games.line.game.PARTS", "games.line.bots.perfect.PARTS"),
    adapter="games.line.connectx.adapt",
)
