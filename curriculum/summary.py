"""A player in figures, as the command line gives them."""

from typing import Any

from django.db.models import Sum

from curriculum.models import Part
from players.ai.settings import PERSONALITY
from players.models import Player
from tournaments.models import Standing


def player_summary(player: Player) -> dict[str, Any]:
    parts = Part.objects.filter(lesson__ai=player, lesson__pending=False)
    standings = player.standings.select_related("game").order_by("game__key", "augmentation")
    return {
        "name": player.name,
        "type": player.type,
        "algorithm": player.algorithm or None,
        **{key: player.sliders.get(key) for key in PERSONALITY},
        "parameters": player.settings.parameters if player.is_ai else {},
        "pending": player.pending,
        "lessons": player.lessons.filter(pending=False).count(),
        "moves_studied": parts.aggregate(moves=Sum("moves", default=0))["moves"],
        "stats": [_stats(standing) for standing in standings],
    }


def _stats(standing: Standing) -> dict[str, Any]:
    fields = "augmentation", "played", "won", "drawn", "lost", "rated", "mu", "sigma", "rating", "top_burst"
    return {
        "game": standing.game.name,
        "last_match": standing.last_match.isoformat() if standing.last_match else None,
        **{field: getattr(standing, field) for field in fields},
        "seconds_a_move": standing.seconds_a_move,
        **standing.figures,
    }
