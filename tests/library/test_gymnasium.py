import pytest

import games
import redscience
from tests.library.test_playing import ONE_OF_EACH, Anything, HoldAtThree, answering

check_env = pytest.importorskip("gymnasium.utils.env_checker").check_env
REWARDS = {"win": 1, "draw": 0, "lose": -1}


def episode(env, seed):
    seen, info = env.reset(seed=seed)
    env.action_space.seed(seed)
    over, reward = False, 0
    while not over:
        assert env.position.mover == info["seat"] and reward == 0
        assert {env.moves[action] for action in seen["action_mask"].nonzero()[0]} == set(env.position.moves)
        seen, reward, over, _, info = env.step(env.action_space.sample(seen["action_mask"]))
    assert reward == REWARDS[env.position.outcomes[info["seat"]]]
    return info["seat"], env.position.history


@pytest.mark.filterwarnings("error", "ignore:.*not having a spec")
@pytest.mark.parametrize("game", [*ONE_OF_EACH, "3P-Notakto"])
def test_gymnasiums_own_checker_passes_and_a_seed_repeats_a_match(game):
    env = games.pettingzoo_env(game, "ansi", opponent=redscience.bot("Random"))
    check_env(env)
    assert episode(env, 1) == episode(env, 1) != episode(env, 2)


def test_the_learner_takes_every_seat_unless_it_is_given_one():
    opponents = [Anything, redscience.bot("MCTS-100")]
    env = games.pettingzoo_env("3P-Notakto", opponent=opponents)
    assert {episode(env, seed)[0] for seed in range(12)} == {0, 1, 2}
    env = games.pettingzoo_env("FowlPlay", opponent=HoldAtThree, seat=1)
    assert {episode(env, seed)[0] for seed in range(3)} == {1}


def test_a_match_that_ends_before_the_learners_turn_is_dealt_again():
    env = games.pettingzoo_env({"family": "fowl", "rules": {"goal": 2}}, opponent=HoldAtThree, seat=1)
    assert {episode(env, seed)[0] for seed in range(10)} == {1}


def test_the_learner_cannot_go_on_to_move_for_an_opponent_that_failed():
    env = games.pettingzoo_env("Connect4", opponent=answering("9"), seat=0)
    env.reset()
    for message in ("Stubborn played '9'", "Call reset"):
        with pytest.raises(games.Refusal, match=message):
            env.step(0)


def test_a_masked_action_loses_and_other_mistakes_are_named():
    env = games.pettingzoo_env("Connect4", opponent=Anything)
    env.reset()
    with pytest.raises(games.Refusal, match="An action is from 0 to 7"):
        env.step(8)
    _, reward, over, _, info = env.step(env.moves.index("pass"))
    assert (reward, over, info["illegal"]) == (-1, True, True)
    with pytest.raises(games.Refusal, match="Call reset"):
        env.step(0)
    for options, message in (
        ({"opponent": "Random"}, "redscience.bot"),
        ({"opponent": [Anything] * 2}, "a list of 1"),
        ({"opponent": Anything, "seat": 2}, "from 0 to 1"),
        ({"seat": 0}, "has an opponent"),
    ):
        with pytest.raises(games.Refusal, match=message):
            games.pettingzoo_env("Connect4", **options)
