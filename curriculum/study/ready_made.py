"""The trained AIs that a fresh site offers its first visitors."""

from django.db import transaction

from common import jobs
from common.errors import Refusal
from curriculum.study import coaching
from games import registry
from games.models import RuleSet, with_rules
from players import directory
from players.ai.algorithms import checked_settings

MATCHES = {"Tic-Tac-Toe": 10_000, "3on5sq": 3_000, "Connect4": 8_000}  # Tic-Tac-Toe stops early, at its proof
SEED = 1


def stock_rule_set(name: str) -> RuleSet:
    """The game that came with the site under this name. An Admin may have renamed it since."""
    family, record = registry.stock_records()[name]
    game = with_rules(family, registry.read_rules(family, record))
    assert game is not None, "stock games are never deleted"
    return game


def raise_missing() -> list[str]:
    """Have the workers coach those that do not exist yet, when they have nothing else to do. Returns their names."""
    raised = []
    for stock_name, matches in MATCHES.items():
        game = stock_rule_set(stock_name)
        try:
            with transaction.atomic():
                ai = directory.create_ai(directory.ready_made_name(stock_name), checked_settings())
                coaching.begin(ai, game, matches, SEED, jobs.BACKGROUND)
        except Refusal:  # the name is taken
            continue
        raised.append(ai.name)
    return raised
