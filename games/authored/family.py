"""The family of games from files, and those that come with it."""

import re
from importlib import resources
from typing import Any

from games import perfect_bot
from games.authored.rules import SOURCE, AuthoredRules, read_rules
from games.interface import Family

_PYTHON = re.compile(r"""^[ \t]*(?:(?:from|import|class|def)\s|\"\"\"|''')|GameRules""", re.MULTILINE)
_FILES = {
    "Kalah": "kalah.py",
    "Checkers": "checkers.py",
    "Ultimate-TTT": "ultimate_ttt.py",
    "Dots-and-Boxes": "dots_and_boxes.py",
    "Pig": "pig.py",
}
STOCK = {
    name: {SOURCE: resources.files(__package__).joinpath("stock", file).read_text("utf-8")}
    for name, file in _FILES.items()
}


def _picture(rules: AuthoredRules) -> str:
    from games.authored.showing import board  # it loads LLVM

    return board.picture(rules.machine)


def _record_in(text: str) -> dict[str, Any] | None:
    return {SOURCE: text} if _PYTHON.search(text) else None


FAMILY = Family(
    AuthoredRules.family,
    read_rules,
    "games.authored.game.AuthoredGame",
    _picture,
    STOCK,
    perfect_bot.KINDS,
    perfect_bot.BOTS,
    standard=perfect_bot.NAME,
    levels={"expert": perfect_bot.NAME},
    from_text=_record_in,
    designable=True,
    parts=("games.authored.game.PARTS", "games.authored.bots.solution.PARTS"),
)
