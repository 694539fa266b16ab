"""The built-in bots."""

import functools

import numpy as np
import pytest
from hypothesis import assume, given, settings

from common.errors import Refusal
from games import line, registry
from games.models import save_rule_set
from games.outcomes import DRAW, LOSE, WIN
from games.playouts import play_at_random
from games.position import Position
from players.policies import catalogue
from players.policies.bots import FamilyBotPolicy
from players.policies.interface import RandomPolicy, Viewpoint
from players.policies.runner import MatchSetup, play
from tests.games.strategies import line_rules
from tests.helpers import plan
from tournaments.record.results import results

SOLVED = ("Tic-Tac-Toe", "3on15line", "Treblecross15", "Tapatan", "Achi", "9-Holes")


def perfect(game):
    return FamilyBotPolicy(catalogue.kinds()["perfect"].parameters(game, {}))


def searcher(game, simulations):
    return catalogue.policy("mcts", game, {"simulations": simulations})


def outcomes(game, bots, matches):
    """The first bot's, taking each seat in turn."""
    seats = range(len(bots))
    setups = [MatchSetup(tuple(np.roll(seats, i).tolist()), [0] * len(bots), i, i, 0) for i in range(matches)]
    played = play(game, bots, setups, 0).outcomes.tolist()
    return [by_seat[setup.seating.index(0)] for setup, by_seat in zip(setups, played, strict=True)]


def after(name, *moves):
    return functools.reduce(Position.play, moves, Position.start(registry.stock_game(name)))


def scores(position, policy):
    return {position.game.move_text(each.move): each.score for each in Viewpoint(position, policy, 0, 0).judgements()}


def test_perfect_plays_exactly_the_small_stock_games():
    unfit = catalogue.kinds()["perfect"].unfit
    playable = {name for name, record in line.STOCK.items() if not unfit(registry.read_rules("line", record))}
    assert playable == set(SOLVED)


@pytest.mark.parametrize(
    ("name", "value"), [("Tic-Tac-Toe", 0), ("Treblecross15", 1), ("Achi", 1), ("9-Holes", 0)]
)  # as the literature has them
def test_perfect_knows_the_value_of_the_game_and_gets_it(name, value):
    game = registry.stock_game(name)
    bot = perfect(game)
    assert max(scores(Position.start(game), bot).values()) == pytest.approx(value, abs=1e-6)
    assert set(outcomes(game, [bot, RandomPolicy()], 60)[::2]) <= ({WIN} if value else {WIN, DRAW})
    assert set(outcomes(game, [bot, bot], 20)[::2]) == {DRAW + value}


@settings(max_examples=40)
@given(line_rules(tiny=True))
def test_perfect_agrees_with_a_plain_minimax(rules):
    assume(not catalogue.kinds()["perfect"].unfit(rules) and len(rules.reserve) < 3)
    game, known = registry.load(rules), {}

    def value(position):
        if position.over:
            return position.outcome_codes[0] - DRAW
        if (key := position.state.tobytes()) not in known:
            known[key] = (min if position.mover else max)(value(position.after([move])) for move in position.legal)
        return known[key]

    start = Position.start(game)
    expected = {game.move_text(move): value(start.after([move])) for move in start.legal.tolist()}
    assert scores(start, perfect(game)) == pytest.approx(expected, abs=1e-6)


def test_perfect_takes_a_quickest_win_and_any_best_move_evenly():
    position = after("Tic-Tac-Toe", "1,1", "2,1", "2,2", "3,1")
    bot, text = perfect(position.game), position.game.move_text
    assert {text(Viewpoint(position, bot, 0, 0).decision(seed).move) for seed in range(30)} == {"3,3"}
    replies = [text(Viewpoint(after("Tic-Tac-Toe", "2,2"), bot, 0, 0).decision(seed).move) for seed in range(400)]
    assert all(75 < replies.count(corner) < 125 for corner in ("1,1", "1,3", "3,1", "3,3"))


def test_mcts_proves_wins_and_losses():
    position = after("Connect4", "4", "1", "4", "1", "4")
    found = scores(position, searcher(position.game, 1000))
    assert found.pop("4") > -1 and set(found.values()) == {-1}
    assert scores(position.play("1"), searcher(position.game, 100))["4"] == 1


def test_more_simulations_play_better():
    game = registry.stock_game("Connect4")
    assert outcomes(game, [searcher(game, 100), RandomPolicy()], 40).count(WIN) >= 37
    assert outcomes(game, [searcher(game, 1000), searcher(game, 100)], 40).count(LOSE) <= 8


@pytest.mark.parametrize("name", registry.stock_records())
def test_mcts_plays_every_game_legally_and_repeatably(name):
    game = registry.stock_game(name)
    players = game.rules.players
    bots, setups = [searcher(game, 30)] * players, [MatchSetup(tuple(range(players)), [0] * players, 1, 1, 0)] * 2
    played = play(game, bots, setups, 0)
    first, second = np.split(played.moves, played.ends[1:2])
    assert np.array_equal(first["move"], second["move"])  # what the first left in its memory does not matter
    assert Position.start(game).allows(first["move"], first["seat"])


@settings(max_examples=40)
@given(line_rules())
def test_quick_rollouts_end_as_random_matches_do(rules):
    game, count = registry.load(rules), 2000 if rules.movement == "none" else 300
    setups = [MatchSetup(tuple(range(rules.players)), [0] * rules.players, i, i, 0) for i in range(count)]
    played = play(game, [RandomPolicy()] * rules.players, setups, 0)
    moves, quick = play_at_random(game, count, seed=1)
    slow = np.bincount(played.outcomes[:, 0], minlength=3)
    assert np.abs(slow - quick[0]).max() <= 3.5 * count**0.5
    assert abs(moves - len(played.moves)) <= 7 * np.diff(played.ends).std() * count**0.5 + 0.002 * moves


def test_a_bot_is_refused_a_game_that_it_cannot_play(command):
    for arguments in (("match", "Connect4", "Perfect", "Random"), ("analyze", "Connect4", "Perfect")):
        with pytest.raises(Refusal, match="Perfect cannot play Connect4: the game has too many positions"):
            command(*arguments)


def test_options_are_checked():
    assert catalogue.checked_options("mcts", {"simulations": "50"}) == {"simulations": 50}
    for wrong in ("0", "1.5", "nan", "many", 10**400):
        with pytest.raises(Refusal, match="Simulations must be a whole number from 1 to"):
            catalogue.checked_options("mcts", {"simulations": wrong})


@pytest.mark.parametrize("name", registry.stock_records())
def test_no_search_of_a_stock_game_is_cut_short(name):
    game = registry.stock_game(name)
    assert catalogue.kinds()["mcts"].caveat(game.rules, {"simulations": catalogue.MAX_SIMULATIONS}) is None
    moves, _ = play_at_random(game, 200, seed=1)
    assert moves / 200 <= game.rules.rollout_moves


def test_a_search_of_a_slow_game_is_cut_short_and_says_so(command, monkeypatch):
    monkeypatch.setattr(catalogue, "SEARCH_WORK", 30_000_000)
    save_rule_set("Cube", "line", {"sides": [7, 7, 7], "line": 7, "movement": "linear-or-knight", "reserve": [20, 20]})
    found = command("analyze", "Cube", "MCTS-10000", "--json")
    assert found["cut_short"] and "cut short" in found["note"]
    assert not command("analyze", "Tic-Tac-Toe", "MCTS-100", "--json")["cut_short"]
    cup = plan("Cube", "MCTS-10000", "Random")
    assert "may be cut short of 10,000 simulations" in results(cup)["sets"][0]["advice"]
