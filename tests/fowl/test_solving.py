import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import Refusal
from games import registry
from games.fowl.bot_kinds import BOTS, KINDS
from games.fowl.bots import solver
from games.fowl.bots.evaluator import evaluate
from games.fowl.bots.simulator import simulate
from games.fowl.bots.thinking import max_score_parameters, optimal_parameters, strategy_of
from games.fowl.compact.stock import MAX_SCORE_STRENGTH
from games.fowl.rules import STANDARD, FowlRules, read_rules
from players.policies.bots import FamilyBotPolicy
from players.policies.runner import MatchSetup, play
from tests.fowl import plain_game

SMALL = FowlRules(goal=15, chickens=12, wolves=3)
tiny_rules = st.builds(FowlRules, st.integers(2, 5), st.integers(1, 5), st.integers(1, 3), st.integers(0, 1))


def first_players_chance(rules):
    return solver.solution(rules).action_chances(np.array([[0, rules.komi, 0, 0, 0]]).T)[0, 0]


def always(chance):
    return lambda situations: np.full(situations.shape[1], chance)


def test_the_known_values():
    assert first_players_chance(STANDARD) == pytest.approx(0.524217589056, abs=1e-9)
    assert first_players_chance(FowlRules(komi=1)) == pytest.approx(0.505422766149, abs=1e-9)
    assert first_players_chance(FowlRules(50, 24, 4, 1)) == pytest.approx(0.500011, abs=5e-7)  # Red Light
    chances = evaluate(
        STANDARD,
        *(strategy_of(STANDARD, parameters) for parameters in (max_score_parameters(), optimal_parameters(STANDARD))),
    )
    assert (*chances, chances.mean) == pytest.approx((0.484332250838, 0.434278000758, 0.459305125798), abs=1e-9)
    assert round(chances.mean, 6) == MAX_SCORE_STRENGTH


@settings(max_examples=15)
@given(tiny_rules)
def test_the_solver_agrees_with_brute_force_in_every_state(rules):
    table, states = plain_game.iterate(rules)[0], plain_game.states(rules)
    expected = np.array([plain_game.action_chances(rules, table, table, state) for state in states], float)
    np.testing.assert_allclose(solver.solution(rules).action_chances(np.array(states).T).T, expected, atol=1e-10)


@settings(max_examples=15)
@given(tiny_rules, st.integers(0, 99), st.integers(0, 99))
def test_the_evaluator_agrees_with_brute_force_for_erratic_players(rules, one, other):
    def erratic(salt):
        return lambda i, j, k, w, c: (salt + i + 2 * j + salt * k + 3 * w + c * c) % 3 / 2

    mine, theirs = plain_game.iterate(rules, (erratic(one), erratic(other)))
    start = 0, rules.komi, 0, 0, 0
    chances = evaluate(rules, lambda each: erratic(one)(*each), lambda each: erratic(other)(*each))
    assert chances == pytest.approx((mine[start], 1 - theirs[start]), abs=1e-9)


def test_with_only_wolves_left_optimal_sometimes_draws_to_force_the_shuffle():
    i, j = np.indices((49, 50)).reshape(2, -1)
    draw, hold = solver.solution(STANDARD).action_chances(np.stack([i, j, *(i * 0 + n for n in (1, 4, 42))]))
    assert 0 < np.mean(draw > hold) < 1


def test_players_who_can_never_score_draw():
    assert evaluate(SMALL, lambda each: each[1] == 0, always(1.0)) == (0.5, 0.5)  # it holds only once they have scored
    assert evaluate(SMALL, always(1.0), always(1.0)) == (0.5, 0.5)
    assert simulate(SMALL, always(1.0), always(1.0), 10, seed=1).chances == (0.5, 0.5)
    assert evaluate(SMALL, always(1.0), always(0.0)) == pytest.approx((0, 0), abs=1e-12)


@pytest.mark.parametrize("rules", [SMALL, FowlRules(12, 9, 2, komi=3)])
def test_simulation_and_tournament_play_fall_within_their_interval_of_the_exact_chance(rules):
    bots = optimal_parameters(rules, temperature=0.05), max_score_parameters()
    pair = [strategy_of(rules, parameters) for parameters in bots]
    exact, sampled = evaluate(rules, *pair), simulate(rules, *pair, 20_001, seed=1)
    assert sampled.interval[0] < exact.mean < sampled.interval[1] < sampled.interval[0] + 0.015
    assert sampled.chances == pytest.approx(exact, abs=0.015)
    assert simulate(rules, *pair, 50, seed=2) == simulate(rules, *pair, 50, seed=2)

    setups = [MatchSetup((0, 1), [0, 0], seed, seed, 0) for seed in range(5_000)]
    played = play(registry.load(rules), [FamilyBotPolicy(parameters) for parameters in bots], setups, 0)
    assert played.outcomes[:, 0].mean() / 2 == pytest.approx(exact.first, abs=0.02)


@pytest.mark.parametrize(("name", "share"), [("Optimal-Easy", 0.25), ("Optimal-Medium", 0.35), ("Optimal-Hard", 0.45)])
def test_the_softmax_levels_win_their_share_against_optimal(name, share):
    kind, options = BOTS[name]
    bots = KINDS[kind].parameters(registry.load(STANDARD), options), optimal_parameters(STANDARD)
    sampled = simulate(STANDARD, *(strategy_of(STANDARD, parameters) for parameters in bots), 4_000, seed=1)
    assert sampled.chances.mean == pytest.approx(share, abs=0.02)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-8], lambda data: data[:99] + bytes([data[99] ^ 1]) + data[100:]],
    ids=["emptied", "cut short", "one bit"],
)
def test_a_damaged_cache_is_rebuilt_and_a_sound_one_is_used(damage, tmp_path, monkeypatch):
    monkeypatch.setenv("REDSCIENCE_HOME", str(tmp_path))
    afresh, path = solver._solution.__wrapped__, solver.cache_file(SMALL)
    values, sound = afresh(SMALL).values, path.read_bytes()
    path.write_bytes(damage(sound))
    assert np.array_equal(afresh(SMALL).values, values)
    assert path.read_bytes() == sound
    monkeypatch.delattr(solver, "solve")
    assert np.array_equal(afresh(SMALL).values, values)


def test_the_cache_is_bounded_and_may_be_unwritable(tmp_path, monkeypatch):
    monkeypatch.setenv("REDSCIENCE_HOME", str(tmp_path))
    for goal in range(1, solver.CACHED_GAMES + 3):
        solver._solution.__wrapped__(FowlRules(goal, 3, 1))
    files = list((tmp_path / "cache").iterdir())
    assert len(files) == solver.CACHED_GAMES
    monkeypatch.setenv("REDSCIENCE_HOME", str(files[0]))
    assert np.array_equal(solver._solution.__wrapped__(SMALL).values, solver.solve(SMALL))


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ({"goal": 10**30}, "too large to solve: goal can be at most 500"),
        ({"goal": 300}, "too large to solve.*ways to start a turn"),
        ({"goal": 150, "chickens": 200, "wolves": 2}, "too large to solve.*states"),
        ({"wolves": 0}, "wolves must be a whole number of at least 1"),
        ({"goal": True}, "goal must be a whole number"),
        ({"chickens": "42"}, "chickens must be a whole number"),
        ({"komi": 50}, "komi must be less than the goal"),
        ({"wolfs": 3}, 'Did you mean "wolves"'),
    ],
)
def test_rules_that_cannot_be_solved_are_refused_with_the_reason(record, reason):
    with pytest.raises(Refusal, match=reason):
        read_rules(record)
