"""The one way to play a series, and to score it."""

import json
import math
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curriculum.evaluation import comparisons, pairs, strength
from curriculum.models import Comparison, Strength
from games import registry
from games.models import save_rule_set
from games.outcomes import DRAW, LOSE, WIN
from players import directory
from players.ai.algorithms import checked_settings
from players.kinds import BuiltInBot
from players.models import Player
from players.policies import catalogue
from players.policies.forfeits import CRASH, Forfeited
from players.policies.interface import Judgement, NotYet, Policy, RandomPolicy
from players.policies.moves import unpack
from players.policies.runner import Result
from tests.contests.classroom import Classroom
from tests.helpers import drain, plan, record_of, run
from tests.pages import Browser
from tournaments.arithmetic import schedule
from tournaments.contests import standings
from tournaments.record.results import results
from tournaments.series.playing import Series
from tournaments.series.scorecard import Scorecard, scorecards
from tournaments.series.waiting import line_up, under_way


class Distant(Policy):
    """It plays its first legal move, but only once it has been asked about a position so many times."""

    def __init__(self, delay):
        self.delay, self.asked = delay, {}

    def decision(self, seen, number):
        self.asked[number] = self.asked.get(number, 0) + 1
        if self.asked[number] <= self.delay:
            raise NotYet
        return Judgement(int(seen.position.legal[0]))


def series_of(own, name="Tic-Tac-Toe", **options):
    return Series(registry.stock_game(name), [own, RandomPolicy()], partial(schedule.plain, 1, 2), **options)


def games_of(matches):
    return {each.number: (unpack(each.result.moves)["move"].tolist(), each.result.outcomes) for each in matches}


@settings(max_examples=12)
@given(st.permutations(range(5)), st.integers(1, 6), st.integers(0, 2), st.sampled_from([0, math.inf]))
def test_no_order_slice_or_delay_changes_a_match(order, at_once, delay, seconds):
    series, waiting, finished = series_of(Distant(delay), at_once=at_once), line_up(order), []
    while waiting:
        played = series.play(json.loads(json.dumps(waiting)), seconds)
        waiting, finished = played.waiting, finished + played.finished
    assert len(finished) == 5 and games_of(finished) == games_of(series_of(Distant(0)).play_all(range(5)))


def test_a_player_with_no_move_ready_is_asked_once_about_each_match_and_holds_nothing_up():
    played = series_of(away := Distant(math.inf)).play(line_up(range(6)), math.inf)
    assert played.parked and not played.finished and list(away.asked.values()) == [1] * 6
    assert len(played.waiting) == 6 and len(under_way(played.waiting)) == 3  # Random has moved where it is first
    assert len(series_of(Distant(1)).play_all(range(2))) == 2


def test_a_tournament_and_a_comparison_outlast_a_player_that_keeps_them_waiting(db, monkeypatch):
    def played(delay):
        policy, usual = Distant(delay), BuiltInBot.policy
        with monkeypatch.context() as patch:
            patch.setattr(BuiltInBot, "policy", lambda bot, *rest: policy if bot.is_slow else usual(bot, *rest))
            return record_of(run(plan("Tic-Tac-Toe", "MCTS-100", "Random", matches=6)))[0]

    assert played(1) == played(0)
    game = registry.stock_game("Tic-Tac-Toe")
    progress = pairs.play(math.inf, game, Distant(math.inf), RandomPolicy(), pairs.begin(1), 0)
    assert pairs.findings(progress)["matches"] == 0 and len(progress["waiting"]) == 2


@pytest.mark.parametrize(
    ("outcomes", "points"),
    [
        ([WIN, LOSE], 1),
        ([WIN, WIN], 0.5),
        ([LOSE, LOSE], 0.5),
        ([WIN, WIN, LOSE], 1),
        ([WIN] * 3, 0.5),
        ([DRAW] * 2, 0.5),
    ],
)
def test_only_an_outcome_that_everyone_shares_counts_as_a_draw(outcomes, points):
    (card := Scorecard()).add(Result(b"", outcomes), 0)
    assert (card.matches, card.points) == (1, points)


def test_scorecards_add_up_and_blame_a_forfeit_on_its_seat_alone():
    match = series_of(Distant(0)).play_all(range(1))[0]
    lost = match._replace(result=Result(b"", [LOSE, WIN], Forfeited(0, CRASH, "It raised."), [2, 3]))
    cards = scorecards([lost, lost])
    first, second = (cards[policy] for policy in match.setup.seating)
    assert (first.forfeits()[CRASH], first.cut_short, second.forfeits()[CRASH], second.cut_short) == (2, 4, 0, 6)
    assert (first + second).counts() == {"wins": 2, "draws": 0, "losses": 2}


def test_a_win_that_both_share_is_half_a_point_wherever_it_is_counted(cast, monkeypatch):
    game = save_rule_set("Kind", "line", {"stalemate": "all-win"})
    assert sum(each["score"] for each in results(run(plan("Kind", "Random", "MCTS-100")))["sets"][0]["players"]) == 1
    room = Classroom(cast["owner"], game="Kind", pair=60, references="MCTS-100")
    room.entered("Annika")
    room.run_final()
    assert 0 < float(room.grades()["Annika"]["score"]) < 0.5
    assert all(match.outcome + match.opponent_outcome == WIN for match in room.contest.entries.last().matches.all())
    strength.plan(directory.create_ai("Ada", checked_settings(), None), game, None)
    drain()
    policies = [RandomPolicy()] * 2
    played = Series(game.engine, policies, partial(schedule.plain, strength.SEED, 2)).play_all(range(240))
    lead = sum(each.result.outcomes[each.seat_of(0)] - each.result.outcomes[each.seat_of(1)] for each in played) / WIN
    assert any(each.result.outcomes == [WIN, WIN] for each in played)
    assert Strength.objects.get(opponent__name="Random").points == 120 + lead / 2


def test_searches_that_were_cut_short_are_counted_wherever_matches_are_played(cast, command, monkeypatch):
    monkeypatch.setattr(catalogue, "SEARCH_WORK", 10_000)
    bot = directory.create_bot("Hurried", "mcts", {"simulations": 19_999}, None)
    found = command("match", "Connect4", "Hurried", "Random", "-n", 4, "--json")
    hurried, random = (each["cut_short"] for each in found["sets"][0]["players"])
    assert 0 == random < hurried <= found["moves"] / 2 + 2
    assert f"Hurried's search was cut short on {hurried} moves" in command("results", found["name"])
    page = Browser().open(bot.entrant_set.get().set.tournament.get_absolute_url())
    assert f"cut short</a> on {hurried} moves" in page.text

    comparisons.request(bot.entrant_set.get().set.game, Player.named("Random"), bot, margin=400)
    drain()
    compared = comparisons.described((comparison := Comparison.objects.get()).pk)
    assert compared["cut_short"][0] == 0 < compared["cut_short"][1]
    assert f"cut short on {compared['cut_short'][1]:,} moves" in Browser().open(comparison.get_absolute_url()).text

    room = Classroom(cast["owner"], game="Connect4", references="Hurried Random")
    room.entered("Annika")
    room.run_final()
    counts = standings.bots_cut_short(room.contest.finals.get())
    assert counts["Random"] == 0 < counts["Hurried"]
    assert f"cut short</a> on {counts['Hurried']} moves" in room.teacher.open(room.address).text
