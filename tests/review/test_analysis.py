import functools
import json
import math
import random
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import registry
from games.position import Position
from players.policies import catalogue
from players.policies.reasons import Certainties
from players.policies.searches.forcing import Solver
from tournaments.review.analysis import estimates, words
from tournaments.review.analysis.analysing import Analysis
from tournaments.review.analysis.findings import Findings


def random_match(game, seed):
    draw, positions, moves = random.Random(seed), [Position.start(game)], []
    while not (last := positions[-1]).over:
        moves.append(last.chance_event(draw.getrandbits(60)) if last.mover is None else int(draw.choice(last.legal)))
        positions.append(last.after(moves[-1:]))
    return positions, moves


def after(game, texts):
    return functools.reduce(Position.play, texts, Position.start(registry.stock_game(game)))


def analysed(game, moves, judge=None):
    end = Position.start(game).after(moves)
    analysis = Analysis(moves, end.outcome_codes if end.over else None)
    return analysis.advance(game, judge or estimates.search_judge(game), math.inf)


def reviewed(name, texts):
    game = registry.stock_game(name)
    return analysed(game, [after(name, texts[:at]).read(text) for at, text in enumerate(texts)])


@functools.cache
def can_force(position, seat):
    if position.over:
        return position.outcomes[seat] == "win" and position.outcomes.count("lose") == len(position.outcomes) - 1
    answers = (can_force(position.play(move), seat) for move in position.moves)
    return any(answers) if position.mover == seat else all(answers)


@functools.cache
def solver_of(name):
    return Solver(registry.stock_game(name))


@settings(max_examples=60)
@given(st.sampled_from(["Tic-Tac-Toe", "Connect4", "Reversi", "3P-Notakto", "3on5sq", "Kalah"]), st.integers(0, 10**6))
def test_the_solver_agrees_with_trying_every_line(name, seed):
    game = registry.stock_game(name)
    positions, _ = random_match(game, seed)
    position = positions[max(len(positions) - 5, 0)]
    for seat in range(game.rules.players):
        answer = solver_of(name).ask(position.state, seat, 300_000)
        if answer.forced is not None and len(position.legal) <= 4:
            assert answer.forced == can_force(position, seat)
        if answer.forced and position.mover == seat:
            assert solver_of(name).ask(position.after([answer.move]).state, seat, 10**8).forced


@pytest.mark.parametrize("seed", range(8))
def test_tic_tac_toe_is_exact_even_without_its_own_bot(seed):
    game = registry.stock_game("Tic-Tac-Toe")
    positions, moves = random_match(game, seed)

    def value(position, seat):
        return (1 + can_force(position, seat) - can_force(position, 1 - seat)) / 2

    for each in analysed(game, moves).moves:
        loss = value(positions[each.at], each.seat) - value(positions[each.at + 1], each.seat)
        assert each.proved and each.loss == loss and bool(each.mark) == (loss > 0)
        if each.mark:
            exact = {move: value(positions[each.at].after([move]), each.seat) for move, *_ in each.options}
            assert exact[each.better] == each.before
            assert all(each.is_mended_by(one) == (exact[one.move] == each.before) for one in each.options)


def test_no_proof_of_a_solved_match_is_wrong(reference):
    lines = (reference / "connect4-losses.jsonl").read_text().splitlines()
    proved = 0
    for match in map(json.loads, lines[:12]):
        found = reviewed("Connect4", match["moves"])
        for each, before, left in zip(found.moves, match["before"], match["after"], strict=True):
            assert not each.proved or (2 * each.before - 1, 2 * each.after - 1) == (before, left)
            assert not each.certain or left < before
            proved += each.proved
        if found.turning() and found.turning().is_fatal:
            assert found.turning().number == match["turning"]
    assert proved > 100


def test_the_losing_move_is_the_last_that_threw_the_match_away():
    found = reviewed("Tic-Tac-Toe", ["2,2", "1,2", "3,2", "1,1", "3,3", "1,3"])
    assert [each.number for each in found.moves if each.mark] == [2, 3, 5]
    assert found.turning().punishment and found.turning().faults == ["lets the opponent win at once"]
    said = words.headline(found, registry.stock_game("Tic-Tac-Toe"), "AB")
    assert said.startswith("Move 5 turned a") and "into a loss; 1,3 would have" in said


def test_fowl_play_is_exact_and_luck_is_kept_apart():
    game = registry.stock_game("FowlPlay")
    judge = estimates.bot_judge(catalogue.policy("fowl-optimal", game, {}), True)
    found = analysed(game, random_match(game, 1)[1], judge)
    assert all(each.proved and bool(each.mark) == (each.loss > 0) for each in found.moves)
    assert found.marked(0) and found.luck(0) == pytest.approx(-found.luck(1))
    change = found.luck(0) - found.given_away(0) + found.given_away(1)
    assert found.chances[-1][0] - found.chances[0][0] == pytest.approx(change, abs=1e-6)


QUICK = ("Achi", "3P-LeastLoses-3x4", "Kalah", "Pig", "Azul")


@pytest.mark.parametrize(
    "name", [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in registry.stock_records()]
)
def test_any_game_is_reviewed_alike_in_one_slice_or_many(name, monkeypatch):
    monkeypatch.setattr(estimates, "LEAST_WORK", 1_000_000)
    game = registry.stock_game(name)
    positions, moves = random_match(game, 2)
    moves, outcomes = (moves, positions[-1].outcome_codes) if len(moves) < 70 else (moves[:40], None)
    judge, analysis = estimates.search_judge(game), Analysis(moves, outcomes, 0.03)
    whole = Analysis(moves, outcomes, 0.03).advance(game, judge, math.inf)
    for _ in range(2):
        if found := analysis.advance(game, judge, 0):
            break
        analysis = Analysis.restored(json.loads(json.dumps(asdict(analysis))))
    found = found or analysis.advance(game, judge, math.inf)
    assert json.dumps(asdict(Findings.restored(json.loads(json.dumps(asdict(found)))))) == json.dumps(asdict(whole))
    assert all(0 <= chance <= 1 for chances in found.chances for chance in chances)
    for each in found.moves:
        assert each.before >= each.after
        if each.mark:
            assert each.better != each.move and sorted(one.move for one in each.options) == sorted(
                positions[each.at].legal
            )
    assert words.headline(found, game, "ABCD"[: game.rules.players]).endswith(".")


def test_what_is_certain_of_a_move():
    def said(moves, move):
        position = after("Connect4", moves)
        return Certainties(position).of(position.read(move))

    assert said("41414", "4") == ["is the only move that stops the opponent from winning at once"]
    assert said("41414", "7") == ["lets the opponent win at once"]
    assert said("414141", "4") == ["wins at once"]
    assert said("414141", "1") == ["misses a win at once"]
    assert said("4", "4") == []
