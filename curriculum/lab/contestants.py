"""Any player that the command line names, as a strategy for the evaluator, the simulator or the terminal."""

import itertools
import sys
import time
from typing import cast

import numpy as np

from common.compiled import Reals, Reals2D, Wholes, Wholes2D, entry
from common.errors import Refusal
from common.seeds import derive
from games import fowl, registry
from games.fowl.bots.thinking import strategy_of
from games.fowl.engine import first_seat_states
from games.fowl.layout import DRAW, HOLD
from games.fowl.own_player import names_a_file, own_strategy
from games.fowl.rules import FowlRules
from games.fowl.strategies import Strategy
from games.interface import Game
from games.models import RuleSet, with_rules
from games.position import Position
from players import directory
from players.ai import scorer
from players.models import Player
from players.policies.ai import AiPolicy
from players.policies.bots import FamilyBotPolicy
from players.policies.interface import TIE, Policy, Viewpoint

_MOVES = np.array([DRAW, HOLD])


def contestant(name: str, rules: FowlRules, seed: int | None = None) -> Strategy:
    """The strategy of a named player, or of FILE.py:Class. Without a seed, a player that samples is refused."""
    if names_a_file(name) and not Player.find(name):
        return own_strategy(rules, name)
    player = Player.named(name)
    game = with_rules(fowl.FAMILY.key, rules) or RuleSet(
        name="this game", family=fowl.FAMILY.key, record=rules.record()
    )
    directory.check_ready_for(player, game)
    learned = player.kind.version(game)
    if note := player.kind.note(game, learned):
        print(note, file=sys.stderr)
    policy = player.kind.policy(game, learned)
    if not policy.has_opinion:
        return lambda situations: np.full(situations.shape[1], 0.5)
    if player.algorithm in fowl.FAMILY.bot_kinds:
        return strategy_of(rules, cast(FamilyBotPolicy, policy).parameters)
    if not policy.searches:
        return _scoring(registry.load(rules), cast(AiPolicy, policy))
    if seed is None:
        raise Refusal(f"{player} searches at random, so it cannot be evaluated exactly. Use fowlplay simulate.")
    return _searching(registry.load(rules), policy, seed)


def _scoring(game: Game, policy: AiPolicy) -> Strategy:
    """An AI as of now, with Basic and Common impulses and an opponent flagged Random."""
    now = int(time.time())
    judge = policy.scorer.judge_at(game)
    judged = np.empty((len(_MOVES), scorer.JUDGEMENT))

    def strategy(situations: np.ndarray) -> np.ndarray:
        chances = np.empty(situations.shape[1])
        _fill_chances(judge, first_seat_states(situations), _MOVES, now, judged, chances)
        return chances

    return strategy


@entry
def _fill_chances(ai: scorer.Judge, states: Wholes2D, moves: Wholes, now: int, judged: Reals2D, chances: Reals) -> None:
    """Write the AI's chance of drawing in each state. It draws lots between equal scores."""
    for i in range(len(states)):
        ai.judge(states[i], moves, 0, now, judged)
        lead = judged[0, scorer.SCORE] - judged[1, scorer.SCORE]
        if abs(lead) <= TIE * judged[0, scorer.FAITH_FACTOR]:
            chances[i] = 0.5
        else:
            chances[i] = 1.0 if lead > 0 else 0.0


def _searching(game: Game, policy: Policy, seed: int) -> Strategy:
    seeds = (derive(seed, "search", number) for number in itertools.count())

    def strategy(situations: np.ndarray) -> np.ndarray:
        views = (Viewpoint(Position(game, state, _MOVES), policy, 0, 0) for state in first_seat_states(situations))
        return np.array([view.decision(next(seeds)).move == DRAW for view in views], float)

    return strategy
