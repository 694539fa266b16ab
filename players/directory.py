"""Create, find and rename players, and check that one may play."""

import secrets
from collections.abc import Mapping

from django.db import transaction
from django.db.models import QuerySet

from common.errors import Refusal
from common.jobs import Work
from common.names import checked_name, quoted
from common.seeds import derive
from games.models import RuleSet
from players.ai.settings import Settings
from players.models import RANDOM, Account, Player
from players.policies import catalogue

MAX_PERSONAS = 3
STUDY = "study"  # the kind of job that completes an AI's pending curriculum; `curriculum` does it


def create_player(name: str, kind: Player.Type, owner: Account | None = None, **fields: object) -> Player:
    return Player.objects.create(name=checked_name(name), type=kind, owner=owner, avatar=secrets.randbits(30), **fields)


def create_ai(name: str, settings: Settings, owner: Account | None = None, **fields: object) -> Player:
    return create_player(name, Player.Type.AI, owner, algorithm=settings.algorithm, sliders=settings.sliders, **fields)


def create_bot(name: str, kind: str, options: Mapping[str, object], owner: Account | None = None) -> Player:
    """A further built-in bot. Options from a user must have been through `catalogue.checked_options`."""
    return create_player(name, Player.Type.BOT, owner, algorithm=kind, sliders=dict(options))


def add_stock_bots() -> None:
    """A stock bot whose name somebody took first gets a number after it."""
    Player.objects.get_or_create(name=RANDOM, type=Player.Type.BOT)
    for name, (kind, options) in catalogue.stock().items():
        if not stock_bot(name):
            free = Player.free_name(name, "-")
            avatar = derive(0, name) >> 33
            Player.objects.create(name=free, type=Player.Type.BOT, algorithm=kind, sliders=options, avatar=avatar)


def stock_bot(name: str) -> Player | None:
    kind, options = catalogue.stock()[name]
    alike = Player.objects.filter(type=Player.Type.BOT, algorithm=kind, name__startswith=name).order_by("pk")
    return next((bot for bot in alike if bot.sliders == options), None)


def standard(game: RuleSet) -> Player:
    """The bot that others are measured against at a game."""
    bot = stock_bot(catalogue.standard(game.family, game.rules))
    assert bot is not None, "stock bots are never deleted"
    return bot


def ai_named(name: str) -> Player:
    player = Player.named(name)
    if not player.is_ai:
        what = player.get_type_display().lower()
        raise Refusal(f"{player} is {'an' if what[0] in 'aeiou' else 'a'} {what}, not an AI.")
    return player


def check_shared(ai: Player, by: Account | None) -> None:
    """`by` is None for whoever owns the data."""
    if by and not ai.shared and not by.owns(ai.owner_id):
        raise Refusal(f"{ai}'s owner does not let others fork it, export it or take its curriculum.")


def bots() -> QuerySet[Player]:
    """The bots and AIs that pages offer."""
    return Player.objects.filter(archived=False).exclude(type=Player.Type.HUMAN).order_by("-type", "key")


def check_name_is_free(name: str) -> None:
    if Player.find(checked_name(name)):
        raise Refusal(f"There is already a player named {quoted(name)}. Choose another name.")


def rename(player: Player, name: str) -> None:
    player.name = checked_name(name)
    player.save(update_fields=["name", "key"])


@transaction.atomic
def create_persona(name: str, owner: Account) -> Player:
    Account.objects.select_for_update().get(pk=owner.pk)
    if not owner.is_admin and len(owner.humans()) > MAX_PERSONAS:
        raise Refusal(f"You can have {MAX_PERSONAS} personas besides your own player.")
    return create_player(name, Player.Type.HUMAN, owner)


def check_bot(player: Player) -> None:
    if player.is_human:
        raise Refusal(f"{player} is a human; only bots and AIs can do this.")


def check_not_archived(player: Player) -> None:
    if player.archived:
        raise Refusal(f"{player} is archived, so it cannot play until its owner restores it.")


def check_plays(player: Player, game: RuleSet) -> None:
    if reason := player.kind.unfit(game):
        raise Refusal(f"{player} cannot play {game}: {reason}.")


def check_ready_for(player: Player, game: RuleSet, by_worker: bool = False) -> None:
    """Refuse a player that cannot play this game right now. `by_worker` says that it will only play, and in a job."""
    check_bot(player)
    check_not_archived(player)
    if player.kind.needs_worker and not by_worker:
        raise Refusal(f"{player} is an agent, which only plays matches. It gives no scores and no advice.")
    if not player.kind.is_ready(game):
        raise Refusal(f"{player} has pending curriculum, and cannot play until it has studied it.")
    check_plays(player, game)


def ready_made_name(game: str) -> str:
    return f"Ready-{game}"


def study_work(player: Player) -> Work:
    return Work(STUDY, player.pk)
