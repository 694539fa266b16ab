"""Fowl Play, a card game of pushing your luck: its rules, its exact solution, and compact players."""

from games.fowl.bots import BOTS, KINDS
from games.fowl.rules import read_rules
from games.interface import Family

GAME = "FowlPlay"
FAMILY = Family("fowl", read_rules, {GAME: {}}, KINDS, BOTS, standard="Optimal")
