"""The RAVE bots, and the games at which one is the yardstick."""

import functools

import numpy as np
import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from curriculum.models import Strength
from games import line, registry
from games.line.reading import read_rules
from games.models import RuleSet
from games.outcomes import LOSE, WIN
from games.position import Position
from players.models import Player
from players.policies import catalogue
from players.policies.bots import TreeSearchPolicy
from players.policies.interface import RandomPolicy, Viewpoint
from players.policies.runner import MatchSetup, play
from players.policies.searches import rave
from redscience.bench.slow.rave import AlongTheEdge, score
from tests.games.strategies import line_rules


def bot(game, simulations):
    return catalogue.policy("rave", game, {"simulations": simulations})


def after(name, moves):
    return functools.reduce(Position.play, moves.split(), Position.start(registry.stock_game(name)))


def choices(position, simulations, seeds=8):
    seen = Viewpoint(position, bot(position.game, simulations), 0, 0)
    return {position.game.move_text(seen.decision(seed).move) for seed in range(seeds)}


def advice(position, simulations):
    judged = Viewpoint(position, bot(position.game, simulations), 0, 0).judgements()
    return {position.game.move_text(each.move): each.score for each in judged}


def gets(position, seat, outcome):
    return position.over and position.outcome_codes[seat] == outcome


def winning_moves(position):
    """Those that make a line; a win by stalemate may be overlooked."""
    children = {move: position.after([move]) for move in position.legal.tolist()}
    won = {move: child for move, child in children.items() if gets(child, position.mover, WIN)}
    return [move for move, child in won.items() if "line" in position.game.ending(child.state, np.array([move]))]


def loses(position, move):
    child, seat = position.after([move]), position.mover
    return gets(child, seat, LOSE) or (not child.over and child.mover != seat and bool(winning_moves(child)))


@settings(max_examples=120)
@given(line_rules(), st.integers(0, 99))
def test_with_one_simulation_it_still_takes_a_win_and_blocks_a_loss(rules, seed):
    game, seats = registry.load(rules), tuple(range(rules.players))
    played = play(game, [RandomPolicy()] * rules.players, [MatchSetup(seats, [0] * rules.players, seed, 0, 0)], 0)
    for length in range(len(played.moves))[-3:]:
        position = Position.start(game).after(played.moves["move"][:length])
        move = Viewpoint(position, bot(game, 1), 0, 0).decision(seed).move
        assert move in position.legal
        if rules.pieces_a_turn == 1 and winning_moves(position):
            assert move in winning_moves(position)
        elif (
            rules.pieces_a_turn == 1
            and rules.stalemate != "all-lose"
            and not rules.counts_rows
            and loses(position, move)
        ):
            assert all(loses(position, other) for other in position.legal.tolist())
        assert len(advice(position, 3)) == len(position.legal)


def test_it_sees_threats_that_take_two_pieces():
    open_four = "1,1 1,3 10,11 10,12 3,1 5,1 10,13 19,19"  # white has 10,10 to 10,13
    position = after("Connect6-19x19", open_four)
    for _ in range(2):
        position = position.play(choices(position, 200, seeds=1).pop())
    assert max(advice(position, 50).values()) < 1
    unblocked = after("Connect6-19x19", f"{open_four} 7,1 9,1")
    for _ in range(2):
        unblocked = unblocked.play(choices(unblocked, 1, seeds=1).pop())
    assert unblocked.outcomes == ["lose", "win"]


def test_its_rollouts_are_alert_too():
    """Making an open four wins only if the rollouts then complete it."""
    position = after("5on15sq", "7,8 1,1 8,8 15,1 9,8 1,15")
    assert choices(position, 300) <= {"6,8", "10,8"}


def test_its_advice_scores_the_moves_that_it_would_not_try():
    found = advice(after("5on15sq", "1,1 8,8 2,1 8,9 3,1 12,3 4,1"), 100)
    assert next(iter(found)) == "5,1" and found.pop("5,1") > -1 and set(found.values()) == {-1}
    won = advice(after("Connect4", "4 1 4 1 4 2"), 100)
    assert won.pop("4") == 1 and max(won.values()) < 1


def test_it_beats_plain_mcts_and_cannot_be_beaten_along_the_edge():
    game = registry.stock_game("5on15sq")
    assert score(game, bot(game, 1000), catalogue.policy("mcts", game, {}), 1, 10) >= 90
    assert score(game, AlongTheEdge(), bot(game, 300), 1, 10, opening=0) == 0


@pytest.mark.parametrize("name", registry.stock_records())
def test_it_plays_every_game_legally_and_repeatably(name):
    game = registry.stock_game(name)
    players = game.rules.players
    played = play(game, [bot(game, 8)] * players, [MatchSetup(tuple(range(players)), [0] * players, 1, 1, 0)] * 2, 0)
    first, second = np.split(played.moves, played.ends[1:2])
    assert np.array_equal(first["move"], second["move"])  # what the first left in its memory does not matter
    assert Position.start(game).allows(first["move"], first["seat"])


def test_it_plays_well_under_chance():
    game = registry.stock_game("FowlPlay")
    assert score(game, bot(game, 200), RandomPolicy(), 1, 30, opening=0) >= 75


def test_a_slow_game_cuts_its_search_short():
    game = registry.load(
        read_rules({"sides": [7, 7, 7], "line": 7, "movement": "linear-or-knight", "reserve": [20, 20]})
    )
    policy = TreeSearchPolicy(rave.search_for, 10_000, 20_000_000)
    assert Viewpoint(Position.start(game), policy, 0, 0).judgements()[0].cut_short
    assert "may be cut short" in catalogue.kinds()["rave"].caveat(game.rules, {"simulations": 1_000})
    assert catalogue.standard("line", game.rules) == "MCTS-1000"


def test_it_is_the_yardstick_unless_the_game_is_solved_or_tiny():
    by_bot = {}
    for name, record in line.STOCK.items():
        by_bot.setdefault(catalogue.standard("line", read_rules(record)), []).append(name)
    assert by_bot["MCTS-1000"] == ["3P-Misere-Notakto", "3P-Notakto"] and "Tapatan" in by_bot["Perfect"]
    assert {"Connect4", "5on15sq", "Connect6-19x19", "3P-MostWins-3x4"} < set(by_bot["RAVE-1000"])


def test_a_point_of_strength_says_which_bot_it_was_measured_against(command, client):
    command("ai", "create", "Ada")
    point = {"ai": Player.named("Ada"), "game": RuleSet.named("5on15sq"), "taken": timezone.now(), "measured": True}
    address = "/curves/?curve=Ada*5on15sq*yardstick"
    Strength.objects.create(**point, opponent=Player.named("MCTS-1000"), moves_studied=9, matches=10, points=10)
    assert "Score against MCTS-1000" in client.get(address).text
    Strength.objects.create(**point, opponent=Player.named("RAVE-1000"), moves_studied=99, matches=10, points=4)
    [chart] = client.get(address).context["charts"]
    scores = {trace.series.short_label: [each.y for each in trace.series.points] for trace in chart.traces}
    assert scores == {"Ada, against RAVE-1000": [0.4], "Ada, against MCTS-1000": [1]}
    assert "against MCTS-1000" in client.get(address.replace("/?", ".csv?")).getvalue().decode()
