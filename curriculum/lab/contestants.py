"""Any player that the command line names, as a strategy for the evaluator, the simulator or the terminal."""

import itertools
import sys
import time

import numpy as np

from common.errors import Refusal
from common.seeds import derive
from games import fowl, registry
from games.fowl.engine import first_seat_states
from games.fowl.layout import DRAW, HOLD
from games.fowl.own_player import names_a_file, own_strategy
from games.fowl.rules import FowlRules
from games.fowl.strategies import Strategy
from games.fowl.thinking import strategy_of
from games.interface import Game
from games.models import RuleSet, with_rules
from games.position import Position
from players import roster, weights
from players.ai import rows, scoring
from players.ai.analysis import Viewpoint
from players.ai.policy import CLASSIFIER, OWN, SEARCH, Policy
from players.models import Player

_MOVES = np.array([DRAW, HOLD])


def contestant(name: str, rules: FowlRules, seed: int | None = None) -> Strategy:
    """Without a seed, only a player whose chances of drawing are known exactly will do. FILE.py:Class is run."""
    if names_a_file(name) and not Player.find(name):
        return own_strategy(rules, name)
    player = Player.named(name)
    game = with_rules(fowl.FAMILY.key, rules) or RuleSet(
        name="this game", family=fowl.FAMILY.key, record=rules.record()
    )
    roster.check_ready_for(player, game)
    learned = weights.current(player, game)
    if note := weights.note(player, learned, game):
        print(note, file=sys.stderr)
    policy = weights.policy(player, learned, game)
    if policy.kind == OWN:
        return strategy_of(rules, policy.mind)
    if policy.kind == CLASSIFIER:
        return _scoring(registry.load(rules), policy)
    if policy.kind != SEARCH:
        return lambda situations: np.full(situations.shape[1], 0.5)
    if seed is None:
        raise Refusal(f"{player} searches at random, so it cannot be evaluated exactly. Use fowlplay simulate.")
    return _searching(registry.load(rules), policy, seed)


def _scoring(game: Game, policy: Policy) -> Strategy:
    """An AI as of now, with Basic and Common impulses and an opponent flagged Random."""
    now, scratch = int(time.time()), rows.scratch_for(game)

    def strategy(situations: np.ndarray) -> np.ndarray:
        states = first_seat_states(situations)
        judged = np.empty((len(states), len(_MOVES) + 2, scoring.JUDGEMENT))
        scoring.judge_each(game.tables, states, np.zeros(len(states), np.int64), _MOVES, policy, now, scratch, judged)
        lead = judged[:, 0, scoring.SCORE] - judged[:, 1, scoring.SCORE]
        return np.where(abs(lead) <= scoring.TIE * judged[:, 0, scoring.FAITH_FACTOR], 0.5, lead > 0)

    return strategy


def _searching(game: Game, policy: Policy, seed: int) -> Strategy:
    seeds = (derive(seed, "search", number) for number in itertools.count())

    def strategy(situations: np.ndarray) -> np.ndarray:
        views = (Viewpoint(Position(game, state, _MOVES), policy, 0, 0) for state in first_seat_states(situations))
        return np.array([view.decision(next(seeds)).move == DRAW for view in views], float)

    return strategy
