import math
from itertools import product

import numpy as np
import pytest

from common.files import arrays
from games.position import Position
from games.registry import stock_game
from players.ai import calibration, context, examples, formulae, labels, metrics
from players.ai.algorithms import ALGORITHMS, LINEAR, checked_settings
from players.ai.learners.network import LAYERS
from players.ai.marking import mark
from players.ai.rows import Moves
from players.ai.settings import PERSONALITY
from players.ai.training import Training
from players.policies.ai import AiPolicy
from players.policies.interface import RandomPolicy, Viewpoint, choice
from players.policies.runner import MatchSetup, play
from redscience.bench.slow.calibration import calibration_bands
from tests.games.test_engine import after
from tests.players.raising import NOON, random_matches, teach

DAY = 86_400


def test_the_score_formulae_on_a_case_worked_by_hand():
    # win, unstrategic win, lose, strategic loss, draw, unstrategic draw, teach, actual
    p = np.array([0.4, 0.1, 0.2, 0.05, 0.15, 0.1, 0, 0])
    assert formulae.t_score(p, offense=0.7) == pytest.approx(0.7 * 0.5 - 0.3 * 0.25)
    assert formulae.s_score(p) == pytest.approx(0.45 - 0.4)
    assert formulae.score(0.5, tactical=0.2, t=0.275, s=0.05) == pytest.approx(0.0475)


@pytest.mark.parametrize(("faith", "days", "factor"), [(0.5, 0, 0.500493), (0.5, 383, 0.250062), (1, 9, 1), (0, 0, 0)])
def test_the_faith_factor_on_cases_worked_by_hand(faith, days, factor):
    assert formulae.faith_factor(faith, days) == pytest.approx(factor, abs=1e-6)


def test_the_metrics_on_a_case_worked_by_hand():
    both, tactical, strategic = metrics.TACTICAL | metrics.STRATEGIC, metrics.TACTICAL, metrics.STRATEGIC
    marks = bytes([both] * 7 + [both] * 50 + [tactical] * 10 + [strategic] * 38 + [0] * 2)
    assert metrics.figures(marks) == {"accuracy": 0.6, "f1": 0.75, "long_game": 1.0}
    assert set(metrics.figures(marks[:99]).values()) == {None}
    assert metrics.figures(bytes([both] * 100))["long_game"] == 200 / 188  # unclipped


@pytest.mark.parametrize(
    ("predicted", "s_score", "actual", "tactical", "strategic"),
    [
        ("win", 0.3, "win", True, True),
        ("win", 0.3, "unstrategic_win", True, False),
        ("lose", 0.3, "strategic_lose", True, True),
        ("win", -0.3, "lose", False, True),
        ("draw", -0.1, "draw", True, True),
        ("unstrategic_draw", 0.11, "draw", True, False),
        ("lose", -0.01, "unstrategic_draw", False, True),
        ("teach", 0.0, "win", False, False),
    ],
)
def test_when_a_prediction_is_correct(predicted, s_score, actual, tactical, strategic):
    one = [np.array([value]) for value in (labels.LABELS.index(predicted), s_score, labels.LABELS.index(actual))]
    assert metrics.counts(mark(*one)) == (tactical, strategic)


def test_a_label_is_the_outcome_with_its_verdict():
    table = [[labels.LABELS[labels.label(outcome, verdict)] for verdict in (-1, 0, 1)] for outcome in range(3)]
    assert table == [
        ["lose", "lose", "strategic_lose"],
        ["unstrategic_draw", "draw", "draw"],
        ["unstrategic_win", "win", "win"],
    ]


@pytest.mark.parametrize("name", ["Connect4", "Tapatan"])
@pytest.mark.parametrize("algorithm", LINEAR)
def test_the_compiled_forward_pass_equals_predict_proba(algorithm, name):
    game, situation = stock_game(name), context.pack(context.RARE, [3])
    matches = random_matches(game, 60)
    learner = teach(game, checked_settings(algorithm), matches)
    calibrator = learner.calibrate()
    for length in range(len(matches[0].moves)):
        position = Position.start(game).after(matches[0].moves[:length])
        judged = sorted(Viewpoint(position, AiPolicy(learner.scorer()), situation, NOON).judgements())
        moves = np.array([each.move for each in judged])
        rows = Moves(np.tile(position.state, (len(moves), 1)), moves, np.full(len(moves), situation))
        matrix, estimator = examples.features(game, rows).matrix(), learner.learner.estimator()
        expected = calibrator.predict_proba(
            estimator.decision_function(matrix)
            if hasattr(estimator, "decision_function")
            else estimator.predict_proba(matrix)
        )
        assert np.abs(expected - [list(each.probabilities.values()) for each in judged]).max() < 1e-9


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_saved_learner_goes_on_as_if_it_had_never_stopped(algorithm):
    game, settings = stock_game("3on5sq"), checked_settings(algorithm)
    matches = random_matches(game, 400)
    kept = teach(game, settings, matches[:200])
    restored = Training(game, settings, arrays.unpack(arrays.pack(kept.arrays())))
    ends = [arrays.pack(teach(game, settings, matches[200:], learner).arrays()) for learner in (kept, restored)]
    assert ends[0] == ends[1]
    assert not kept.learner.calibrated or len(kept.forecasts.labels) == kept.moves_studied - kept.moves_studied // 5


@pytest.mark.parametrize("name", ["Connect4", "Hex7", "3on5sq"])
def test_its_chances_come_true_as_often_as_it_says_in_matches_that_it_has_not_studied(name):
    game = stock_game(name)
    matches = random_matches(game, 2_500)
    learner = teach(game, checked_settings(), matches[:1_500])
    learner.calibrate()
    bands = calibration_bands(learner.scorer(), game, matches[1_500:])
    assert len(bands) >= 3
    assert all(abs(stated - happened) <= 0.05 for stated, happened, _ in bands)


def test_low_outputs_that_tell_less_than_high_ones_are_bent():
    generator = np.random.default_rng(0)
    outputs = generator.normal(0, 3, (20_000, labels.LABEL_COUNT))
    logits = np.where(outputs[:, labels.WIN] < -1, 0.4, 1.0) * (outputs[:, labels.WIN] + 1)
    won = generator.random(len(logits)) < 1 / (1 + np.exp(-logits))
    outcomes = np.where(won, labels.WIN, labels.DRAW)
    assert calibration.fitted_bends(outputs, outcomes) == pytest.approx([0.4] + [1] * 7, abs=0.05)
    assert calibration.fitted_bends(outputs[:100], outcomes[:100]).tolist() == [1] * 8


@pytest.mark.parametrize("algorithm", LINEAR)
def test_one_match_makes_it_prefer_the_winners_moves_without_being_sure(algorithm):
    game = stock_game("Connect4")
    [match] = random_matches(game, 1)
    learner = teach(game, checked_settings(algorithm), [match])
    learner.calibrate()
    studied = examples.examples_of(game, match)
    wins = AiPolicy(learner.scorer()).judge(game, studied, NOON)[:, labels.WIN]
    assert wins[studied.labels == labels.WIN].mean() > wins[studied.labels == labels.LOSE].mean()
    assert wins.max() < 0.7


def test_faith_counts_whole_days_since_each_position_was_last_seen():
    game = stock_game("Tic-Tac-Toe")

    def match(moves, days_ago):
        spaces = [Position.start(game).read(move) + 512 * (i % 2) for i, move in enumerate(moves.split())]
        return examples.Studied(np.array(spaces), [0, 0], [labels.WIN, labels.LOSE], NOON - days_ago * DAY)

    learner = teach(game, checked_settings(), [match("1,1 2,2", 3), match("2,2 1,1", 10), match("3,3 1,2", 100)])
    judged = Viewpoint(Position.start(game), AiPolicy(learner.scorer()), 0, NOON + DAY - 1).judgements()
    factors = {game.move_text(each.move): each.faith_factor for each in judged}
    days = {"1,1": 3, "3,1": 3, "2,2": 10, "2,1": 100}  # corners are one position; an edge never came up
    assert [factors[move] for move in days] == pytest.approx([0.5 ** (math.log(t + 20) / 3) for t in days.values()])


def curricula(game):
    matches = random_matches(game, 150)
    draws = [match for match in matches if match.labels[0] == labels.DRAW]
    return {
        "one match": matches[:1],
        "only draws": draws,
        "no draws": [m for m in matches if m.labels[0] != labels.DRAW],
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_extreme_gives_finite_scores_and_a_legal_move(algorithm):
    game, position = stock_game("Tic-Tac-Toe"), after("Tic-Tac-Toe", "2,2 1,1")
    keys = ALGORITHMS[algorithm].sliders
    for ends, matches in product(product(*((keys[key].low, keys[key].high) for key in keys)), curricula(game).values()):
        learner = teach(game, checked_settings(algorithm, **dict(zip(keys, ends, strict=True))), matches)
        learner.calibrate()
        for personality in product((0.0, 1.0), repeat=3):
            policy = AiPolicy(learner.scorer()._replace(**dict(zip(PERSONALITY, personality, strict=True))))
            judged = Viewpoint(position, policy, context.pack(3, [7]), NOON).judgements()
            assert all(math.isfinite(each.score) for each in judged)
            assert all(sum(each.probabilities.values()) == pytest.approx(1) for each in judged)
            assert choice(judged, 5).move in position.legal
            played = play(game, [policy, policy], [MatchSetup((0, 1), [0, 0], 1, 1, 0)], NOON)
            assert len(set(played.moves["move"] % 512)) == len(played.moves) >= 5


def test_tied_best_moves_are_chosen_evenly():
    game = stock_game("Tic-Tac-Toe")
    policy = AiPolicy(teach(game, checked_settings(faith=0), random_matches(game, 50)).scorer())
    played = play(
        game, [policy, RandomPolicy()], [MatchSetup((0, 1), [0, 0], seed, 0, 0) for seed in range(1800)], NOON
    )
    first_moves = np.bincount(played.moves["move"][played.ends[:-1]])
    assert len(first_moves) == 9 and 150 < first_moves.min() <= first_moves.max() < 250


def test_a_shift_is_the_difference_that_the_change_really_makes():
    game = stock_game("Tic-Tac-Toe")
    learner = teach(game, checked_settings(), random_matches(game, 500))
    learner.calibrate()

    def score(moves, situation=0):
        position = after("Tic-Tac-Toe", moves)
        judged = Viewpoint(position, AiPolicy(learner.scorer()), situation, NOON).judgements()
        return next(each.score for each in judged if each.move == position.read("3,3"))

    position = after("Tic-Tac-Toe", "1,1 1,2 2,2 3,1")
    shifts = Viewpoint(position, AiPolicy(learner.scorer()), 0, NOON).shifts(position.read("3,3"))
    assert {shift.place for shift in shifts[:2]} == {"space 1,1", "space 2,2"}
    subtle = next(shift.shift for shift in shifts if shift.words == "impulse: Basic to Subtle")
    assert subtle == pytest.approx(score("1,1 1,2 2,2 3,1", context.SUBTLE) - score("1,1 1,2 2,2 3,1"), abs=1e-15)


@pytest.mark.parametrize(
    ("algorithm", "chance"), [("naive-bayes", 0.9075), ("modified-huber", 0.9979), ("logistic-regression", 0.9979)]
)
def test_a_winning_move_gets_the_same_chance_under_every_scikit_learn(algorithm, chance):
    game, position = stock_game("Tic-Tac-Toe"), after("Tic-Tac-Toe", "1,1 1,2 2,2 3,1")
    learner = teach(game, checked_settings(algorithm), random_matches(game, 500))
    learner.calibrate()
    judged = {each.move: each for each in Viewpoint(position, AiPolicy(learner.scorer()), 0, NOON).judgements()}
    assert judged[position.read("3,3")].probabilities["win"] == pytest.approx(chance, abs=0.0005)


@pytest.mark.parametrize("units", [4, 32, 96])
@pytest.mark.parametrize("name", ["Connect4", "Tapatan"])
def test_the_networks_forward_pass_equals_predict_proba(name, units):
    game, situation = stock_game(name), context.pack(context.RARE, [3])
    matches = random_matches(game, 60)
    training = teach(game, checked_settings("neural-network", hidden_units=units), matches)
    policy = AiPolicy(training.scorer())
    estimator = training.learner.estimator([training.learner.state[layer] for layer in LAYERS])
    for length in range(len(matches[0].moves)):
        position = Position.start(game).after(matches[0].moves[:length])
        judged = sorted(Viewpoint(position, policy, situation, NOON).judgements())
        moves = np.array([each.move for each in judged])
        rows = Moves(np.tile(position.state, (len(moves), 1)), moves, np.full(len(moves), situation))
        expected = estimator.predict_proba(examples.features(game, rows).matrix())
        assert np.abs(expected - [list(each.probabilities.values()) for each in judged]).max() < 1e-4
        assert expected.max() > 1.5 / expected.shape[1]  # it has learned something


def test_ctrl_c_while_the_network_learns_is_not_swallowed(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    game = stock_game("Tic-Tac-Toe")
    monkeypatch.setattr("sklearn.neural_network.MLPClassifier._backprop", interrupt)
    with pytest.raises(KeyboardInterrupt), pytest.warns(UserWarning):
        teach(game, checked_settings("neural-network"), random_matches(game, 100))
