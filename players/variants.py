"""Making a further bot from a built-in one, with other options."""

from collections.abc import Mapping
from typing import Any

from common.errors import Refusal
from games.interface import Option
from players import directory
from players.models import Account, Player
from players.policies import catalogue


def options_of(bot: Player) -> Mapping[str, Option]:
    if not (bot.bot_kind and bot.bot_kind.options):
        raise Refusal(f"{bot} is not a built-in bot with options.")
    return bot.bot_kind.options


def chosen_options(bot: Player) -> dict[str, Any]:
    return {key: bot.sliders.get(key, option.default) for key, option in options_of(bot).items()}


def create_variant(bot: Player, name: str, changes: Mapping[str, Any], owner: Account | None = None) -> Player:
    """A bot never changes, since its rating would then mean nothing. Options that are not given stay the original's."""
    checked = catalogue.checked_options(bot.algorithm, chosen_options(bot) | dict(changes))
    return directory.create_bot(name, bot.algorithm, bot.sliders | checked, owner)
