"""An entry's exact chances, at a game whose family can work them out: against best play, and against reference bots."""

import base64
import pkgutil
import time
from typing import Any

from common.errors import Refusal
from games import registry
from games.interface import ExactMark
from players.models import Player
from players.policies import catalogue
from tournaments.contests.policies import policy_of
from tournaments.models import Entry

SURVEY_SECONDS = 2  # for each of a survey's questions


def advance(entry: Entry, progress: dict[str, Any], seconds: float) -> dict[str, Any] | None:
    """Do a slice of the work, and return its progress. With None it is over, and the marks are set on the entry."""
    game = entry.contest.game
    path = registry.FAMILIES[game.family].exact_mark
    if not path or entry.exact_against is not None:
        return None
    mark: ExactMark = pkgutil.resolve_name(path)(game.rules)
    surveys: list[str] = progress.get("surveys", [])
    if not surveys or len(surveys) < mark.parts:
        more = _survey(entry, mark, len(surveys), seconds)
        if more:
            return {"surveys": surveys + more}
        entry.exact_against = {}
        return None
    answers = [base64.b64decode(each) for each in surveys]
    if "against" not in progress:
        entry.exact = mark.chance(answers)
        return progress | {"against": {}}
    against: dict[str, float | None] = progress["against"]
    for bot in entry.contest.references():
        if bot.name not in against and bot.player and bot.player.type == Player.Type.BOT:
            kind = bot.player.algorithm
            options = catalogue.filled(kind, bot.player.sliders) if bot.player.bot_kind else {}
            chance = mark.chance_against(answers, kind if bot.player.bot_kind else None, options)
            return progress | {"against": against | {bot.name: chance}}
    entry.exact_against = {name: chance for name, chance in against.items() if chance is not None}
    return None


def _survey(entry: Entry, mark: ExactMark, first: int, seconds: float) -> list[str]:
    """Ask the entry about some more parts of the game. With none, it can have no exact mark."""
    deadline = time.monotonic() + seconds
    surveys: list[str] = []
    try:
        with policy_of(entry, entry.contest.game).surveying(SURVEY_SECONDS) as ask:
            if ask is None:
                return []
            for part in range(first, mark.parts):
                surveys.append(base64.b64encode(mark.survey(part, ask)).decode())
                if time.monotonic() >= deadline:
                    break
    except Refusal:  # its log says why
        return []
    return surveys
