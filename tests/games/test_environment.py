import pytest

import games
from games import registry

api_test = pytest.importorskip("pettingzoo.test").api_test
ONE_OF_EACH = [next(iter(family.stock)) for family in registry.FAMILIES.values()]


@pytest.mark.filterwarnings("ignore::UserWarning")  # it would like observations that are not dictionaries
@pytest.mark.parametrize("game", [*ONE_OF_EACH, "Tapatan", "3P-Notakto"])
def test_pettingzoos_own_test_passes(game):
    api_test(games.pettingzoo_env(game, "ansi"), num_cycles=200)


def test_actions_are_moves_and_the_winner_is_rewarded():
    env, rewards = games.pettingzoo_env("Connect4"), {}
    env.reset()
    assert env.moves == [*"1234567", "pass"] and env.last()[0]["action_mask"].tolist() == [1] * 7 + [0]
    for action in (3, 4, 3, 4, 3, 4, 3):
        env.step(action)
    for agent in env.agent_iter():
        rewards[agent] = env.last()[1]
        env.step(None)
    assert rewards == {"player_0": 1, "player_1": -1}
