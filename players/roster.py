"""Making players, and asking whether they are ready to play."""

import secrets

from common.errors import Refusal
from common.jobs import Work
from common.names import checked_name
from players.ai.settings import Settings
from players.models import Account, Player

STUDY = "study"  # the kind of job that completes an AI's pending curriculum; `curriculum` does it


def create_player(name: str, kind: Player.Type, owner: Account | None = None, **fields: object) -> Player:
    return Player.objects.create(name=checked_name(name), type=kind, owner=owner, avatar=secrets.randbits(30), **fields)


def create_ai(name: str, settings: Settings, owner: Account | None = None, forked_from: Player | None = None) -> Player:
    fields = {"algorithm": settings.algorithm, "sliders": settings.sliders, "forked_from": forked_from}
    return create_player(name, Player.Type.AI, owner, **fields)


def ai_named(name: str) -> Player:
    player = Player.named(name)
    if not player.is_ai:
        raise Refusal(f"{player} is a {player.get_type_display().lower()}, not an AI.")
    return player


def check_bot(player: Player) -> None:
    if player.is_human:
        raise Refusal(f"{player} is a human; only bots and AIs can do this.")


def check_ready(player: Player) -> None:
    """Refuse a player that cannot move right now."""
    check_bot(player)
    if player.pending:
        raise Refusal(f"{player} has pending curriculum, and cannot play until it has studied it.")


def study_work(player: Player) -> Work:
    return Work(STUDY, player.pk)
