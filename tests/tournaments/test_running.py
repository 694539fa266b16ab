from datetime import timedelta

import pytest
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from common import jobs
from common.errors import Refusal
from common.intervals import wilson
from common.jobs import runner
from common.models import Job
from games.models import RuleSet
from games.position import Position
from players.models import Player
from players.policies.moves import unpack
from tests.helpers import drain, plan, record_of, run
from tournaments.arithmetic import ratings
from tournaments.arithmetic.skill import Skill
from tournaments.models import Favoritism, LiveMatch, Match, Standing, Tournament
from tournaments.playground import seating
from tournaments.record.results import results
from tournaments.running import lifecycle, planning, round_robins, steps, waves
from tournaments.running.progress import tournament_step
from tournaments.series.waiting import line_up, under_way


@pytest.fixture
def ais(command):
    for name in ("Ada", "Bob", "Cy"):
        command("ai", "create", name)


def undone(action):
    """What an action gives, with the database then put back."""
    with transaction.atomic():
        result = action()
        transaction.set_rollback(True)
    return result


def test_the_stock_plans_are_unrun_sets_of_random_players(db):
    stock = [results(tournament) for tournament in Tournament.objects.order_by("pk")]
    games = ("Tic-Tac-Toe", "3on15line", "3on5sq", "3P-Notakto", "3P-Misere-Notakto")
    assert [(each["name"], each["state"]) for each in stock] == [(f"Random {game} 500", "planned") for game in games]
    assert all([each["planned"] for each in plan["sets"]] == [100] * 5 for plan in stock)
    assert {player["name"] for plan in stock for each in plan["sets"] for player in each["players"]} == {"Random"}


@pytest.mark.parametrize("table", [("Achi", "Ada", "Bob"), ("3P-Notakto", "Ada", "Bob", "Cy")])
def test_the_record_replays_to_the_same_outcomes_and_ratings(ais, table):
    run(plan(*table, matches=120))
    skills = {}
    for match in Match.objects.order_by("pk"):
        seats = list(match.seats.order_by("seat"))
        outcomes = Position.start(match.game.engine).after(unpack(match.moves)["move"]).outcome_codes
        assert [seat.outcome for seat in seats] == outcomes
        before = [skills.get(seat.standing_id, Skill()) for seat in seats]
        chances = ratings.expected_chances(before, match.game.rules.winners)
        assert [(s.mu, s.expected_win) for s in seats] == [(b.mu, c.win) for b, c in zip(before, chances, strict=True)]
        skills.update(zip([s.standing_id for s in seats], ratings.rate(before, outcomes, chances[0].draw), strict=True))
    for standing in Standing.objects.all():
        assert standing.skill == skills[standing.pk]
        assert standing.played == standing.rated == 120
        assert standing.top_burst == max(seat.rating_after - seat.rating for seat in standing.seats.all())
        assert standing.seconds > 0
    assert sum(pair.dealings.owed for pair in Favoritism.objects.all()) == pytest.approx(0)


def test_a_player_with_two_seats_is_recorded_but_not_rated(ais):
    found = results(run(plan("3P-Notakto", "Ada", "Ada", "Bob", matches=30)))
    assert (found["matches"], found["sets"][0]["rated"]) == (30, False)
    assert {standing.skill for standing in Standing.objects.all()} == {Skill()}


def test_sharing_waves_out_in_batches_changes_nothing(ais, monkeypatch):
    def outcome(matches=(90, 40, 4)):
        sets = [
            planning.SetPlan(RuleSet.named("Connect4"), [Player.named("Ada"), Player.named("Bob")], matches[0], 2),
            planning.SetPlan(RuleSet.named("3P-Notakto"), [*map(Player.named, ("Ada", "Bob", "Cy"))], matches[1]),
            planning.SetPlan(RuleSet.named("Achi"), [Player.named("MCTS-100"), Player.named("Ada")], matches[2]),
        ]
        return record_of(run(planning.create("Cup", sets)))

    def short_outcome():
        return outcome((4, 3, 2))

    whole, short = undone(outcome), undone(short_outcome)
    monkeypatch.setattr(steps, "BATCH_SECONDS", 1e-9)
    monkeypatch.setattr(steps, "MOST_BATCHES", 6)
    assert undone(outcome) == whole
    monkeypatch.setattr(steps, "SLICE_SECONDS", 0)  # and each batch is cut after every move
    assert undone(short_outcome) == short
    assert len({fingerprint for _, fingerprint in whole[0]}) > 120


def test_two_equal_players_split_the_seats_and_end_level(command):
    command("ai", "create", "Ada")
    command("ai", "study", "Ada", "--tournament", "Random 3on5sq 500", "--seed", 1)
    command("ai", "fork", "Ada", "Twin")
    found = command("match", "3on5sq", "Ada", "Twin", "-n", 1000, "--seed", 1, "--json")["sets"][0]
    for player in found["players"]:
        assert [seat["wins"] + seat["draws"] + seat["losses"] for seat in player["by_seat"]] == [500, 500]
        assert abs(player["score"] - 0.5) < 0.03
    ada, twin = Standing.objects.filter(rated=1000)
    assert abs(ada.mu - twin.mu) < ada.sigma
    assert "opening" in found["advice"]


def test_a_late_write_from_a_lost_lease_is_refused(ais, monkeypatch):
    monkeypatch.setattr(steps, "SLICE_SECONDS", 0)
    undisturbed = undone(lambda: record_of(run(plan("Connect4", "Ada", "Bob"))))
    tournament = plan("Connect4", "Ada", "Bob")
    lifecycle.start(tournament, 1)
    while not Match.objects.exists():
        runner.run_slice()
    stalled = jobs.claim(jobs.claimable())
    assert not runner.run_slice()
    Job.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    assert runner.run_slice()
    with pytest.raises(jobs.LeaseLost):
        steps.step(stalled)
    drain()
    assert record_of(tournament) == undisturbed


def test_the_database_refuses_a_result_recorded_twice(ais):
    field = waves.RunningTournament(run(plan("Connect4", "Ada", "Bob", matches=4)))
    field.sets[0].recorded = 0
    with pytest.raises(IntegrityError), transaction.atomic():
        field.record(wave := field.next_wave(), field.play(wave, line_up(wave.fixtures), 60)[0])


def test_an_aborted_tournament_keeps_its_finished_matches(ais, monkeypatch):
    monkeypatch.setattr(steps, "SLICE_SECONDS", 0)
    tournament = plan("Connect4", "Ada", "Bob", matches=1000)
    lifecycle.start(tournament)
    while not Match.objects.exists():
        runner.run_slice()
    lifecycle.abort(tournament)
    drain()
    found = results(Tournament.objects.get(pk=tournament.pk))
    assert (found["state"], found["matches"], Match.objects.count()) == ("aborted", 125, 125)
    with pytest.raises(Refusal, match="already aborted"):
        lifecycle.start(tournament)


@pytest.mark.parametrize("way", ["abort", "cancel"])
def test_the_finished_matches_of_an_unfinished_wave_are_counted_and_kept(ais, monkeypatch, way):
    monkeypatch.setattr(steps, "SLICE_SECONDS", 0)
    cup = plan("Tic-Tac-Toe", "MCTS-100", "Random", matches=40)
    lifecycle.start(cup, 1)
    while not (Match.objects.exists() and cup.unrecorded() >= 3):
        runner.run_slice()
    played = results(cup)["played"]
    assert tournament_step(cup).done == played == 16 + cup.unrecorded() < 32
    if way == "abort":
        lifecycle.abort(cup)
    else:
        runner.stop(jobs.find(cup.work).pk, "Admin")
    drain()
    assert results(cup)["matches"] == results(cup)["played"] == Match.objects.count() == played
    if way == "cancel":
        monkeypatch.setattr(steps, "SLICE_SECONDS", 60)
        assert sorted(number for number, _ in record_of(run(cup))[0]) == [*range(40)]


def test_a_tournament_that_keeps_failing_says_why_and_can_be_tried_again(ais, monkeypatch):
    tournament = plan("Connect4", "Ada", "Bob")
    with monkeypatch.context() as patch, pytest.raises(Refusal, match="ZeroDivisionError"):
        patch.setattr("tournaments.series.playing.play_for", lambda *_: 1 / 0)
        run(tournament)
    tournament.refresh_from_db()
    assert (tournament.state, jobs.claimable().count()) == ("failed", 0)
    assert results(run(tournament))["matches"] == 100


def test_a_benchmark_pairs_everyone_and_needs_the_core_players_to_count(ais):
    game, (ada, bob, cy, random) = RuleSet.named("Connect4"), map(Player.named, ("Ada", "Bob", "Cy", "Random"))
    run(plan("Connect4", "Ada", "Bob", matches=1))
    whole = round_robins.create_benchmark(game, [ada, bob, cy, random], None)
    assert [(each.planned, each.opening) for each in whole.sets.all()] == [(100, n) for n in (2, 2, 0, 2, 0, 0)]
    assert whole.type == "benchmark"
    assert round_robins.create_benchmark(game, [ada, bob, random], None).type == "other"
    assert round_robins.create_benchmark(game, [ada, bob, cy], None).type == "other"


def test_a_tournament_rests_only_while_people_are_moving_and_records_the_same(db, monkeypatch, cast):
    rests = []
    monkeypatch.setattr(steps.time, "sleep", rests.append)
    monkeypatch.setattr("tournaments.running.backoff.LATELY", timedelta(minutes=1))
    live = seating.begin(RuleSet.named("Achi"), cast["owner"].player, [Player.named("Random")])
    records = []
    for minutes, rested in ((0, True), (-2, False)):
        LiveMatch.objects.filter(pk=live.pk).update(last_moved=timezone.now() + timedelta(minutes=minutes))
        rests.clear()
        records.append(undone(lambda: record_of(run(plan("Achi", "Random", "Random", matches=40)))))
        assert any(rests) == rested
    assert records[0] == records[1]


def test_a_game_that_deterministic_players_repeat_counts_once_in_an_interval(command, monkeypatch):
    command("ai", "create", "Ada")
    command("ai", "study", "Ada", "--tournament", "Random 3on5sq 500", "--seed", 1)
    command("ai", "fork", "Ada", "Twin")
    cup = run(plan("3on5sq", "Ada", "Twin", matches=400))
    [found] = results(cup)["sets"]
    assert found["distinct"] < 100
    as_first = found["players"][0]["by_seat"][0]
    assert as_first["wins"] == 200
    assert as_first["intervals"]["wins"] == pytest.approx(wilson(found["distinct"] / 2, found["distinct"] / 2))
    cup.sets.update(distinct=None)  # as it is while it runs
    assert results(cup)["sets"][0]["players"] == found["players"]

    [found] = results(run(plan("3on5sq", "Ada", "Random", matches=400)))["sets"]
    assert found["players"][0]["intervals"]["wins"] == wilson(found["players"][0]["wins"], 400)


def test_every_pair_gets_the_same_openings_from_both_seats_and_a_second_set_gets_new_ones(ais):
    game, (ada, bob, cy) = RuleSet.named("5on15sq"), map(Player.named, ("Ada", "Bob", "Cy"))
    sets = [planning.SetPlan(game, pair, 6, 1) for pair in ((ada, bob), (ada, cy), (bob, cy), (bob, ada))]
    first, second, third, again = [
        [int(unpack(match.moves)["move"][0]) for match in each.matches.order_by("number")]
        for each in run(planning.create("Cup", sets)).sets.all()
    ]
    assert first == second == third != again
    assert first[::2] == first[1::2] and len(set(first)) == 3


def test_the_queries_of_a_tournament_do_not_grow_with_its_sets(ais, monkeypatch):
    monkeypatch.setattr(steps, "SLICE_SECONDS", 60)
    monkeypatch.setattr(steps, "BATCH_SECONDS", 60)
    game, pair, counts = RuleSet.named("Tic-Tac-Toe"), [Player.named("Ada"), Player.named("Bob")], []
    for sets in (1, 200):
        cup = planning.create(f"Cup {sets}", [planning.SetPlan(game, pair, 400 // sets)] * sets)
        with CaptureQueriesContext(connection) as queries:
            run(cup)
        counts.append(len(queries))
    assert counts[1] < 1.2 * counts[0]


def test_a_wave_that_proves_slow_is_cut_into_slices_and_records_the_same(ais, monkeypatch):
    def outcome():
        return record_of(run(plan("FowlPlay", "Ada", "Bob", matches=2, opening=3)))

    whole = undone(outcome)
    monkeypatch.setattr(steps, "WAVE_SECONDS", 0)
    monkeypatch.setattr(steps, "SLICE_SECONDS", 0)
    cup = plan("FowlPlay", "Ada", "Bob", matches=2, opening=3)
    lifecycle.start(cup, 1)
    for _ in range(20):
        runner.run_slice()
    assert (
        all(under_way(batch.waiting) and not batch.played for batch in cup.batches.all()) and cup.batches.count() == 2
    )
    monkeypatch.setattr(steps, "SLICE_SECONDS", 60)
    drain()
    assert record_of(cup) == whole
