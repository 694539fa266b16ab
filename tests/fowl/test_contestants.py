import numpy as np

from curriculum.lab.contestants import contestant
from games.fowl.engine import first_seat_states
from games.fowl.layout import DRAW, HOLD
from games.fowl.rules import STANDARD
from games.models import RuleSet
from games.position import Position
from players.models import Player
from players.policies.interface import Viewpoint
from tests.helpers import plan


def test_an_ais_strategy_draws_where_it_would_in_a_match(command):
    command("ai", "create", "Ada")
    command("ai", "study", "Ada", "--tournament", plan("FowlPlay", "MaxScore", "Random", matches=200).name, "--seed", 1)
    situations = np.array([(i, 20, k, w, k) for i in (0, 30) for k in (1, 4, 15) for w in (0, 5)]).T
    game = RuleSet.named("FowlPlay")
    policy = Player.named("Ada").kind.current_policy(game)
    positions = (Position(game.engine, state, np.array([DRAW, HOLD])) for state in first_seat_states(situations))
    draws = [Viewpoint(position, policy, 0, 0).decision(0).move == DRAW for position in positions]
    assert contestant("Ada", STANDARD)(situations).tolist() == draws and len(set(draws)) == 2
