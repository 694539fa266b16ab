"""Levels of difficulty, and the built-in bot that stands for each at a game."""

from django.db import models

from games import registry
from games.models import RuleSet
from players import directory
from players.models import RANDOM, Player
from players.policies import catalogue


class Level(models.TextChoices):
    BEGINNER = "beginner"
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"

    @property
    def harder(self) -> "Level | None":
        return next(iter(list(Level)[list(Level).index(self) + 1 :]), None)


USUAL = Level.EASY
_SEARCHES = {Level.EASY: "MCTS-100", Level.MEDIUM: "MCTS-1000", Level.HARD: "RAVE-1000", Level.EXPERT: "RAVE-10000"}


def bot_at(level: Level, game: RuleSet) -> Player:
    if level == Level.BEGINNER:
        return Player.named(RANDOM)
    bot = directory.stock_bot(_stock_name(level, game))
    assert bot is not None, "stock bots are never deleted"
    return bot


def level_of(player: Player, game: RuleSet) -> Level | None:
    """The level that a player stands for at a game, if it does."""
    if player.type != Player.Type.BOT or player.owner_id:
        return None
    if player.name == RANDOM:
        return Level.BEGINNER
    stock = catalogue.stock()
    playing = (player.algorithm, player.sliders)
    return next((level for level in _SEARCHES if stock[_stock_name(level, game)] == playing), None)


def _stock_name(level: Level, game: RuleSet) -> str:
    """The family's own bot for a level, if it has one that plays the game; or else a search, which plays any."""
    own = registry.FAMILIES[game.family].levels.get(level)
    if own and not catalogue.kinds()[catalogue.stock()[own][0]].unfit(game.rules):
        return own
    return _SEARCHES[level]
