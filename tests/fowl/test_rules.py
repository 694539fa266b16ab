import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import games
from common.errors import Refusal
from games import registry
from games.fowl import engine
from games.fowl.bot_kinds import BOTS, KINDS
from games.fowl.bots.thinking import max_score_parameters
from games.fowl.layout import DRAW, HOLD
from games.fowl.rules import STANDARD, FowlRules
from games.position import Position
from players.ai import examples
from players.ai.algorithms import checked_settings
from players.ai.labels import label
from players.ai.training import Training
from players.policies.ai import AiPolicy
from players.policies.bots import FamilyBotPolicy
from players.policies.interface import RandomPolicy, Viewpoint
from players.policies.runner import MatchSetup, play

CHICKEN, WOLF = ["draw", "chicken"], ["draw", "wolf"]


def after(moves, rules=STANDARD):
    position = Position.start(registry.load(rules))
    for move in moves:
        position = position.play(move)
    return position


def situation(position):
    return tuple(map(int, engine.situation(position.state)))


def test_a_turn_scores_only_once_it_is_held():
    assert games.start("fowlplay").moves == ["draw"]
    assert situation(after(CHICKEN * 3)) == (0, 0, 3, 0, 3)
    assert situation(after([*CHICKEN * 3, " Hold "])) == (0, 3, 0, 0, 3)
    assert situation(after(CHICKEN * 3 + WOLF)) == (0, 0, 0, 1, 3)
    assert after(CHICKEN * 3 + WOLF).mover == 1


def test_the_last_wolf_brings_a_shuffle():
    assert situation(after(CHICKEN + WOLF * 5)) == (0, 0, 0, 5, 1)
    assert situation(after(CHICKEN + WOLF * 6)) == (0, 0, 0, 0, 0)


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        (["hold"], "A turn begins with a draw"),
        (["draw", "hold"], "The card comes next"),
        (["wolf"], "A move is draw or hold"),
        ([*CHICKEN * 3, "draw", "chicken"], "No chickens are left"),
        ([*WOLF, *CHICKEN * 2, "draw"], "whose hold would win holds"),
    ],
)
def test_an_illegal_move_says_why(moves, reason):
    with pytest.raises(Refusal, match=reason):
        after(moves, FowlRules(goal=4, chickens=3, wolves=2, komi=2))


@given(st.builds(FowlRules, st.integers(1, 6), st.integers(1, 6), st.integers(1, 3)), st.randoms(use_true_random=False))
def test_play_stays_within_the_possible_states_and_ends_at_the_goal(rules, random):
    position = after([], rules)
    while not position.over:
        rules.check_state(*situation(position))
        position = position.play(random.choice(position.moves))
    scores = position.state[engine.SCORES :].tolist()
    if position.outcomes == ["draw", "draw"]:
        assert position.state[engine.CARDS] >= rules.card_limit
    else:
        assert position.outcomes == ["win" if score == rules.goal else "lose" for score in scores]


def test_players_who_never_hold_draw_within_the_longest_match():
    position, made = after([], FowlRules(5, 3, 1)), 0
    while not position.over:
        position, made = position.after([position.legal[-1] if position.mover is None else DRAW]), made + 1
    assert position.outcomes == ["draw", "draw"]
    assert made <= position.game.max_moves


@pytest.mark.parametrize("name", ["Optimal", "MaxScore", "Fowl-Tiny"])
def test_a_bot_advises_the_move_that_it_makes(name):
    kind, options = BOTS[name]
    policy, made = FamilyBotPolicy(KINDS[kind].parameters(registry.load(STANDARD), options)), []
    for total in range(1, 15):  # MaxScore is exactly indifferent at 6
        view = Viewpoint(after(CHICKEN * total), policy, 0, 0)
        best, other = view.judgements()
        assert best.move == view.decision(0).move
        assert best.score > other.score
        made.append(best.move)
    assert (made[0], made[-1]) == (DRAW, HOLD)
    assert name != "MaxScore" or made.index(HOLD) + 1 == 6


def test_the_default_ai_learns_by_playing_itself_and_explains_itself():
    game, policy = registry.load(STANDARD), RandomPolicy()
    learner = Training(game, checked_settings())
    for generation in range(2):
        seeds = range(generation * 250, (generation + 1) * 250)
        played = play(game, [policy] * 2, [MatchSetup((0, 1), [0, 0], seed, seed, seed % 7) for seed in seeds], 0)
        matches = zip(np.split(played.moves["move"], played.ends[1:-1]), played.outcomes, strict=True)
        for chunk in examples.chunks(game, (examples.Studied(m, [0, 0], [*map(label, o)], 0) for m, o in matches)):
            learner.study(chunk, 0)
        learner.calibrate()
        policy = AiPolicy(learner.scorer())

    seats = np.arange(2_000) % 2
    setups = [MatchSetup((seat, 1 - seat), [0, 0], seed, seed, 0) for seed, seat in enumerate(seats)]
    for rival, least in ((RandomPolicy(), 0.95), (FamilyBotPolicy(max_score_parameters()), 0.45)):
        assert play(game, [policy, rival], setups, 0).outcomes[np.arange(len(seats)), seats].mean() / 2 > least

    shifts = {each.place: each for each in Viewpoint(after(CHICKEN * 4), policy, 0, 0).shifts(HOLD)}
    assert shifts["own score"].words == "own score: 0 to 1"
    assert shifts["own score"].shift > 0 > shifts["opponent's score"].shift
