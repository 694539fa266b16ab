"""A command's PLAYER, which is a player's name, or an agent's FILE.py or FILE.py:Class."""

from common.errors import Refusal
from common.names import quoted
from games.models import RuleSet
from players.agents import versions
from players.models import Player

HELP = "a name, FILE.py or FILE.py:Class"


def is_file(text: str) -> bool:
    return versions.names_a_file(text) and not Player.find(text)


def player_for(text: str, game: RuleSet) -> Player:
    """A file is stored as an agent, so check the command's other arguments first."""
    if not is_file(text):
        return Player.named(text)
    try:
        return versions.add_file(text, game)
    except Refusal as refusal:
        raise Refusal(f"{quoted(text)} cannot play. {refusal}") from None
