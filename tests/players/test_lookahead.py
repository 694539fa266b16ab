"""The search over an AI's scores, its reasons, and the targets that it teaches."""

import functools
import random

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from games import registry
from games.fowl import engine
from games.fowl.bots import equations, solver
from games.outcomes import DRAW
from games.position import Position
from games.registry import stock_game
from players.ai import examples, labels, rows, targets
from players.ai.algorithms import checked_settings
from players.ai.training import Training
from players.policies.ai import AiPolicy
from players.policies.interface import RandomPolicy, Viewpoint
from players.policies.moves import MOVE, unpack
from players.policies.reasons import Reasons
from players.policies.runner import MatchSetup, play, play_for
from players.policies.searches import lookahead
from tests.grid import mixes
from tests.players.raising import NOON, random_matches, teach


def game_of(family, **record):
    return registry.load(registry.read_rules(family, record))


def muddled(game, seed, lookahead=20_000, **personality):
    """An AI whose weights are loud nonsense."""
    scorer = Training(game, checked_settings(**personality)).scorer()
    weights = np.random.default_rng(seed).normal(0, 5, scorer.model.weights.shape)
    return AiPolicy(scorer._replace(model=scorer.model._replace(weights=weights)), lookahead)


def after(game, moves):
    return functools.reduce(Position.play, moves.split(), Position.start(game))


def judged(position, policy):
    return {position.game.move_text(each.move): each for each in Viewpoint(position, policy, 0, NOON).judgements()}


@functools.cache
def solved(position):
    """The first seat's expected result, from -1 to 1, in a game for two."""
    if position.over:
        return position.outcome_codes[0] - DRAW
    if position.mover is None:
        return sum(chance * solved(position.play(event)) for event, chance in position.chances.items())
    return (min if position.mover else max)(solved(position.play(move)) for move in position.moves)


@pytest.mark.parametrize(
    "record",
    [{}, {"line_outcome": "loses"}, {"sides": [9, 1], "colours": "shared"}, {"sides": [4, 2], "pieces_a_turn": 2}],
    ids=["Tic-Tac-Toe", "misère", "shared", "two in a row"],
)
@pytest.mark.parametrize("personality", [{}, {"offense": 1, "tactical": 1}, {"offense": 0, "tactical": 1}])
def test_a_large_enough_search_plays_perfectly_whatever_its_weights(record, personality):
    game, draw = game_of("line", **record), random.Random(1)
    for seed in range(6):
        policy, position = muddled(game, seed, **personality), Position.start(game)
        while not position.over:
            chosen = Viewpoint(position, policy, 0, NOON).decision(seed).move
            assert solved(position.after([chosen])) == solved(position)
            position = position.play(draw.choice(position.moves))


def test_it_uses_both_moves_of_a_turn_and_expects_them():
    game = game_of("line", sides=[5, 5], line=4, pieces_a_turn=2)
    best, *_ = judged(after(game, "1,1 2,1 1,5 5,3"), muddled(game, 0)).values()
    assert {*map(game.move_text, best.line)} == {"3,1", "4,1"} and best.probabilities["win"] == 1


def test_with_three_players_it_blocks_the_one_whom_the_next_cannot():
    game = game_of("line", sides=[4, 3], players=3)
    position = after(game, "1,3 1,1 4,3 4,2 2,1 2,3")  # white, who is next, threatens 3,1
    for seed in range(3):
        found = judged(position, muddled(game, seed))
        assert next(iter(found)) == "3,1"
        assert all(each.probabilities["lose"] > 0.9 for move, each in found.items() if move != "3,1")


def test_under_chance_it_finds_the_exact_odds():
    game = game_of("fowl", goal=3, chickens=3, wolves=1)
    for moves in ("draw chicken", "draw chicken draw chicken", "draw chicken hold draw chicken"):
        position = after(game, moves)
        i, j, k, w, c = engine.situation(position.state)
        draw, hold = equations.action_values(game.tables, solver.solution(game.rules).values.ravel(), i, j, k, w, c)
        found = judged(position, muddled(game, 0))
        assert next(iter(found)) == ("draw" if draw > hold else "hold")
        assert found["draw"].probabilities["win"] == pytest.approx(solver.as_chance(draw), abs=0.02)


def test_its_personality_shows_in_what_it_backs_up():
    game = registry.stock_game("Connect4")
    training = teach(game, checked_settings(), random_matches(game, 200))
    for offense, side in ((1.0, "win"), (0.0, "lose")):
        policy = AiPolicy(training.scorer()._replace(offense=offense, tactical=1.0), 50)
        found = [each.probabilities[side] for each in judged(after(game, "4 4 3"), policy).values()]
        assert found == pytest.approx(sorted(found, reverse=side == "win"), abs=0.02)


def test_a_seed_repeats_its_matches_and_a_lookahead_makes_it_stronger():
    game = registry.stock_game("Connect4")
    scorer = teach(game, checked_settings(), random_matches(game, 300)).scorer()
    setups = [MatchSetup((i % 2, 1 - i % 2), [0, 0], i, i // 2, 4) for i in range(60)]
    first, again = (play(game, [AiPolicy(scorer, 100), AiPolicy(scorer)], setups, NOON) for _ in range(2))
    assert np.array_equal(first.moves["move"], again.moves["move"])
    assert first.outcomes[np.arange(60), np.arange(60) % 2].mean() / 2 > 0.75


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.one_of(mixes.games(), st.sampled_from(["Connect4", "Connect6-19x19", "FowlPlay", "Azul"]).map(stock_game)))
def test_a_search_stays_within_its_work_at_any_game(game):
    budget, position = 400_000, Position.start(game)
    while position.mover is None:
        position = position.after([position.chance_event(0)])
    policy = AiPolicy(Training(game, checked_settings()).scorer(), 20_000, work=budget)
    judgements = Viewpoint(position, policy, 0, 0).judgements()
    graph = Viewpoint(position, policy, 0, 0).consult(0, advising=True)[1].graph
    nodes = graph.nodes[: graph.used[0]["nodes"]]
    judged_moves = nodes["count"][nodes["mover"] >= 0].sum()
    connects = getattr(game.rules, "goal", None) == "connect"  # then each move's features visit each space six times
    steps_a_move = 100 + 6 * game.rules.grid.spaces * 4 if connects else 100
    assert (judged_moves - game.max_legal) * steps_a_move <= budget
    assert judgements[0].cut_short == (nodes[0]["status"] == lookahead.OPEN)


def test_moves_whose_search_was_cut_short_are_counted_however_the_match_is_cut():
    game = registry.stock_game("Connect4")
    scorer = Training(game, checked_settings()).scorer()
    policies, setup = [AiPolicy(scorer, 20_000, work=20_000), AiPolicy(scorer, 3)], MatchSetup((0, 1), [0, 0], 1, 1, 0)
    [whole], [cut] = play_for(60, game, policies, [setup], NOON), [setup]
    while isinstance(cut, MatchSetup):
        [cut] = play_for(0, game, policies, [setup.resumed(cut.progress())], NOON)
    assert cut.cut_short == whole.cut_short
    assert whole.cut_short[0] >= 3 and whole.cut_short[1] == 0


@pytest.mark.parametrize("algorithm", ["neural-network", "logistic-regression"])
@pytest.mark.parametrize(
    ("name", "low", "high"),
    [
        ("Connect4", 0.01, 0.15),
        ("Hex7", 0, 0.02),
        ("Tic-Tac-Toe", 0.2, 1),
    ],
)
@pytest.mark.slow
def test_after_coaching_with_search_its_chance_of_a_draw_is_how_often_it_draws(name, low, high, algorithm):
    game = registry.stock_game(name)
    training = Training(game, checked_settings(algorithm))
    for generation in range(4):
        policy = AiPolicy(training.scorer(), 24).for_practice()
        setups = [MatchSetup((0, 0), [0, 0], seed, seed, 2) for seed in range(100 * generation, 100 * generation + 100)]
        results = play_for(60, game, [policy], setups, NOON)
        outcomes = [[*map(labels.label, each.outcomes)] for each in results]
        matches = [
            targets.studied(game.rules, unpack(each.moves), [0, 0], own, NOON, 1)
            for each, own in zip(results, outcomes, strict=True)
        ]
        teach(game, None, matches, training).calibrate()
    assert low <= np.mean([own[0] == labels.DRAW for own in outcomes]) <= high
    best = Viewpoint(Position.start(game), AiPolicy(training.scorer(), 24), 0, NOON).judgements()[0]
    assert low <= best.probabilities["draw"] <= high


def test_a_match_that_outlasts_its_games_longest_is_stopped_before_it_overwrites_memory():
    game = registry.build(registry.stock_game("Connect4").rules)
    game.max_moves = 5
    with pytest.raises(RuntimeError, match="past 5 moves"):
        play(game, [RandomPolicy()], [MatchSetup((0, 0), [0, 0], 1, 1, 0)], NOON)


def test_a_search_that_runs_out_of_work_says_so():
    game = registry.stock_game("5on15sq")
    policy = AiPolicy(Training(game, checked_settings()).scorer(), 20_000, work=5_000_000)
    assert all(each.cut_short for each in judged(Position.start(game), policy).values())


@pytest.mark.parametrize(
    "name", ["Connect4", "Tapatan", "3P-MostWins-3x4", "3P-Notakto", "Connect6-19x19", "FowlPlay", "Azul", "Reversi"]
)
def test_a_reasons_shift_is_what_leaving_its_features_out_does_to_the_model(name):
    game = registry.stock_game(name)
    players, rng = game.rules.players, np.random.default_rng(0)
    scorer = Training(game, checked_settings(offense=0.5, tactical=1, faith=1)).scorer()
    weights = rng.normal(0, 0.3, scorer.model.weights.shape)
    policy = AiPolicy(scorer._replace(model=scorer.model._replace(weights=weights)))

    def score(row):
        p = np.exp(row @ weights)
        return (p[labels.WIN] + p[labels.UNSTRATEGIC_WIN] - p[labels.LOSE] - p[labels.STRATEGIC_LOSE]) / p.sum() / 2

    setups = [MatchSetup(tuple(range(players)), [0] * players, seed, 0, 0) for seed in range(3)]
    played, told = play(game, [RandomPolicy()] * players, setups, 0), 0
    for made in np.split(played.moves["move"], played.ends[1:-1]):
        for length in range(len(made) - 1, -1, -max(len(made) // 15, 1)):
            position, move = Position.start(game).after(made[:length]), int(made[length])
            if position.mover is None:
                continue
            one = rows.Moves(position.state[None], np.array([move]), np.zeros(1, np.int64))
            [row] = examples.features(game, one).matrix().toarray()
            own = {index: value for index, value in enumerate(row[rows.CONTEXT_FEATURES :]) if value}
            named = list(game.reasons(position.state, move, own))
            grouped = [index for reason in named for index in reason.features if index in own]
            assert len(grouped) == len(set(grouped))
            measured = {each.words: each.shift for each in policy.reasons(Viewpoint(position, policy, 0, 0), move)}
            assert len(measured) == len(named)
            for reason in named:
                without = row.copy()
                without[rows.CONTEXT_FEATURES + np.array(reason.features)] = 0
                assert measured[reason.words] == pytest.approx(score(row) - score(without))
                told += 1
    assert told > 20


def test_reasons_name_what_is_on_the_board():
    game = registry.stock_game("Connect4")
    policy = AiPolicy(teach(game, checked_settings(), random_matches(game, 500)).scorer())
    seen = Viewpoint(after(game, "4 1 4 1 4"), policy, 0, NOON)
    reasons = Reasons(seen, seen.judgements())
    blunder = {each.words: each for each in reasons.of(seen.position.read("7"))}["lets the opponent win at once"]
    assert blunder.spaces == ["4,4"] and blunder.shift < 0
    words = {each.words: each.spaces for each in policy.reasons(seen, seen.position.read("1"))}
    assert words["gives white one open three"] == ["1,1", "1,2", "1,3"]
    seen = Viewpoint(after(game, "4 3 4"), policy, 0, NOON)
    words = {each.words: each.spaces for each in policy.reasons(seen, seen.position.read("3"))}
    assert words["adds to one open line and blocks four lines"] == ["3,1", "4,1", "3,2", "4,2"]
    assert words["leaves two lines two pieces short"] == ["3,3", "4,3", "3,4", "4,4"]
    assert words["takes the space 3,2"] == ["3,2"] and not any(" no " in each or "neither" in each for each in words)


def test_a_target_mixes_in_the_search_and_never_looks_past_a_random_move():
    rules, made = registry.stock_game("Tic-Tac-Toe").rules, np.zeros(6, MOVE)
    made["seat"], made["s_score"] = [0, 1, 0, 1, 0, 1], [0, 0, 0.6, 0, 0, 0.5]
    made["label"] = [labels.NO_LABEL, labels.NO_LABEL, labels.WIN, labels.NO_LABEL, labels.DRAW, labels.WIN]
    outcomes = [labels.LOSE, labels.WIN]
    drawn = np.array([targets.studied(rules, made, [0, 0], outcomes, 0, seed).by_move for seed in range(4_000)])
    assert set(drawn[:, 0]) == {labels.NO_LABEL}
    means = ((drawn == labels.WIN).mean(axis=0) - (drawn == labels.LOSE).mean(axis=0))[1:]
    assert means == pytest.approx([-0.6, 0.6, 0.72, -0.72, 0.9], abs=0.03)


@pytest.mark.parametrize("name", ["Checkers", "Pig"])
def test_the_outcome_of_a_long_game_file_still_counts_thirty_moves_before_the_end(name):
    rules, made = registry.stock_game(name).rules, np.zeros(30, MOVE)
    made["label"] = labels.DRAW  # by a search that saw nothing
    outcomes = [labels.WIN, labels.LOSE]
    drawn = np.array([targets.studied(rules, made, [0, 0], outcomes, 0, seed).by_move for seed in range(1_000)])
    assert (drawn[:, 0] == labels.WIN).mean() > 0.15
