"""Fowl Play, a card game of pushing your luck: its rules, its exact solution, and compact players."""

from games.fowl import picture
from games.fowl.bot_kinds import BOTS, KINDS
from games.fowl.rules import read_rules
from games.interface import Family

GAME = "FowlPlay"
FAMILY = Family(
    "fowl",
    read_rules,
    "games.fowl.game.FowlGame",
    picture.draw,
    {GAME: {}},
    KINDS,
    BOTS,
    standard="Optimal",
    parts=("games.fowl.game.PARTS", "games.fowl.bots.thinking.PARTS"),
    levels={"easy": "Optimal-Easy", "medium": "Optimal-Medium", "hard": "Optimal-Hard", "expert": "Optimal"},
    adapter="games.fowl.adapter.adapt",
    exact_mark="games.fowl.exact_mark.AgainstOptimal",
)
