"""Azul, by Michael Kiesling, for two players: the rules, the bots of the report on it, and a stronger one."""

from games.azul import bot_kinds, picture
from games.azul.rules import read_rules
from games.interface import Family

FAMILY = Family(
    "azul",
    read_rules,
    "games.azul.game.AzulGame",
    picture.draw,
    {"Azul": {}},
    bot_kinds.KINDS,
    bot_kinds.STOCK,
    standard="Azul-Greedy",
    parts=("games.azul.game.PARTS", "games.azul.bots.thinking.PARTS"),
    levels={"easy": "Azul-Naive", "medium": "Azul-Greedy", "hard": "Azul-Minimax", "expert": "Azul-Master"},
)
