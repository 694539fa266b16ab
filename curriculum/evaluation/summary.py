"""A player in figures, as the command line gives them."""

from typing import Any

from django.db.models import Sum

from curriculum.models import Part
from players.ai.settings import PERSONALITY
from players.models import Player
from tournaments.record import sheets


def player_summary(player: Player) -> dict[str, Any]:
    parts = Part.objects.filter(lesson__ai=player, lesson__pending=False)
    return {
        "name": player.name,
        "type": player.type,
        "algorithm": player.algorithm or None,
        **{key: player.sliders.get(key) for key in PERSONALITY},
        "lookahead": player.settings.lookahead if player.is_ai else None,
        "continuous": player.continuous if player.is_ai else None,
        "teachers": player.teachers if player.is_ai else None,
        "tuning": [
            {"game": each.game and each.game.name, "moved": each.result, "trials": len(each.trials)}
            for each in player.tunings.exclude(finished=None).select_related("game")
        ],
        "parameters": player.settings.parameters if player.is_ai else {},
        "pending": player.pending,
        "lessons": player.lessons.filter(pending=False).count(),
        "moves_studied": parts.aggregate(moves=Sum("moves", default=0))["moves"],
        "stats": sheets.stats_rows(player),
    }
