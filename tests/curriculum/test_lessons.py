from datetime import timedelta

import pytest
from django.utils import timezone

from common import jobs
from common.errors import Refusal
from common.jobs import runner
from common.models import Job
from curriculum.evaluation import strength
from curriculum.evaluation.curves import Curve
from curriculum.models import CATEGORIES, Part
from curriculum.study import entries, lessons, selection, studying
from curriculum.study.one_of_each import one_of_each
from curriculum.study.overview import Overview
from games.models import RuleSet, save_rule_set
from games.registry import FAMILIES
from players import directory, weights
from players.ai import labels
from players.ai.algorithms import checked_settings
from players.models import Player, Weights
from tests.curriculum.test_strength import scores
from tests.helpers import drain, plan, run
from tournaments.arithmetic.verdicts import verdict
from tournaments.models import Match, Seat, Tournament
from tournaments.running import lifecycle

STOCK = "Random Tic-Tac-Toe 500"


@pytest.fixture
def ada(command):
    command("ai", "create", "Ada")
    command("ai", "create", "Bob")
    return Player.named("Ada")


def digest(name):
    return Player.named(name).weights.get(state="current").digest


def test_a_lesson_runs_its_tournament_and_learns_every_move(ada, command):
    command("ai", "study", "Ada", "--tournament", STOCK.lower())
    shown, played = command("player", "ada", "--json"), command("results", STOCK, "--json")
    assert (played["state"], played["matches"]) == ("finished", 500)
    assert (shown["pending"], shown["lessons"], shown["moves_studied"]) == (0, 1, played["moves"])
    [stats] = shown["stats"]
    assert (stats["game"], stats["played"]) == ("Tic-Tac-Toe", 0)
    assert stats["last_match"] == Match.objects.latest("pk").played.isoformat()
    assert stats["f1"] == pytest.approx(2 * stats["accuracy"] / (stats["accuracy"] + 1))


def test_curves_exist_before_it_has_played_and_play_is_a_series_of_its_own(ada, command):
    command("ai", "study", "Ada", "--tournament", STOCK, "--seed", 1)
    drain()
    game, studied = RuleSet.named("Tic-Tac-Toe"), command("player", "Ada", "--json")["moves_studied"]
    [in_study] = Curve(ada, game, "accuracy").series(0)
    assert [point.x for point in in_study.points] == list(range(0, studied - 99, 500))
    [series] = Curve(ada, game, "strength").series(0)
    assert [point.x for point in series.points] == [0, 1000, 2000, studied]
    assert series.points[0].high < 0.65 and series.points[-1].low > 0.85
    assert ada.weights.count() == 1  # the checkpoints have been let go
    assert Match.objects.count() == 500  # and their series were not recorded
    run(plan("Tic-Tac-Toe", "Ada", "Random"))
    [in_play] = Curve(ada, game, "accuracy").series(0)[1].points
    assert in_play.x == studied and in_play.y > 0.75


def test_pending_curriculum_is_completed_before_a_tournament(ada, command):
    lessons.add(ada, [Tournament.named("Random 3on5sq 500")], seed=1)
    assert command("player", "Ada", "--json")["pending"] == 1
    assert command("match", "3on5sq", "Ada", "Random", "--seed", 1, "--json")["sets"][0]["players"][0]["wins"] > 90


def test_only_its_owner_may_enter_an_ai_with_pending_curriculum(ada, cast):
    lessons.add(ada, [Tournament.named(STOCK)])
    with pytest.raises(Refusal, match="only its owner"):
        lifecycle.start(plan("Achi", "Ada", "Random"), by=cast["trainer"])


def test_ais_that_wait_on_each_others_tournaments_do_not_deadlock(ada):
    bob, first, second = Player.named("Bob"), plan("Achi", "Ada", "Bob"), plan("Achi", "Bob", "Ada")
    lessons.add(ada, [first, second])
    lessons.add(bob, [second, first])
    lifecycle.start(first)
    drain()
    assert [each.lessons.filter(pending=False).count() for each in (ada, bob)] == [2, 2]
    assert not Job.objects.exists()


def test_a_tournament_keeps_the_weights_that_it_pinned(ada, command):
    command("ai", "study", "Ada", "--tournament", STOCK)
    drain()
    tournament, pinned = plan("Tic-Tac-Toe", "Ada", "Random"), ada.weights.get()
    lifecycle.start(tournament)
    runner.run_slice()
    command("ai", "study", "Ada", "--tournament", STOCK)
    assert tournament.sets.get().entrants.first().weights == pinned != weights.current(ada, pinned.game)
    drain()
    assert not Weights.objects.filter(pk=pinned.pk).exists()


def test_items_completed_together_share_no_match_but_revision_is_allowed(ada, command):
    cup = run(plan("Achi", "Bob", "Random", matches=30))
    run(plan("Achi", "Bob", "Random", matches=20))
    command("ai", "study", "Ada", "--tournament", cup.name, "--player", "Bob", "--player", "Random")
    assert "revision" in command("ai", "study", "Ada", "--tournament", cup.name)
    assert [sum(part.match_count for part in lesson.parts.all()) for lesson in ada.lessons.all()] == [30, 20, 0, 30]


def test_studying_a_player_or_a_curriculum_takes_in_what_that_ai_studied(ada, command):
    command("ai", "study", "Bob", "--tournament", STOCK)
    run(plan("Tic-Tac-Toe", "Bob", "Random", matches=20))
    command("ai", "create", "Cy")
    command("ai", "study", "Ada", "--player", "Bob")
    command("ai", "study", "Cy", "--curriculum-of", "Bob")
    for name, matches, category in (("Ada", 520, "Masters"), ("Cy", 500, "Other")):
        overview = Overview(Player.named(name))
        assert [counts["Tic-Tac-Toe"] for counts in overview.matches.values()] == [matches]
        assert [label for label, moves in overview.pie(None, by_game=False) if moves] == [category]


def test_a_lesson_stores_labels_with_their_verdicts(ada, command):
    command("ai", "study", "Ada", "--tournament", run(plan("Tic-Tac-Toe", "Bob", "Random", matches=600)).name)
    part, anomalous = Part.objects.get(), 0
    stored = {entry["match"]: entry for entry in entries.unpack(part.matches)}
    for name in ("Bob", "Random"):
        seats = list(Seat.objects.filter(standing__player__name=name))
        mu, sigma = ({seat.number: getattr(seat, field) for seat in seats} for field in ("mu", "sigma"))
        for seat in seats:
            expected = labels.label(seat.outcome, verdict(seat.number, mu, sigma))
            assert stored[seat.match_id]["labels"][seat.seat] == expected
            anomalous += int(stored[seat.match_id]["moves"][seat.seat]) * (expected in labels.ANOMALIES)
    assert part.categories[CATEGORIES.index("Anomalies")] == anomalous > 0


def test_a_lesson_that_is_interrupted_or_delivered_twice_is_learned_once(ada, command, monkeypatch):
    monkeypatch.setattr(selection, "PART_MOVES", 1000)
    command("ai", "study", "Bob", "--tournament", STOCK, "--seed", 1)
    drain()
    lessons.add(ada, [Tournament.named(STOCK)], seed=1)
    lessons.study(ada)
    while stalled := jobs.claim(jobs.claimable().filter(kind="study")):
        Job.objects.filter(kind="study").update(leased_until=timezone.now() - timedelta(seconds=1))
        assert runner.run_slice()
        with pytest.raises(jobs.LeaseLost):
            studying.step(stalled)
    assert ada.lessons.get().parts.count() == 4
    assert digest("Ada") == digest("Bob")


def test_a_lesson_with_no_match_leaves_every_score_at_zero(ada, command):
    command("ai", "study", "Ada", "--player", "Bob")
    assert command("player", "Ada", "--json")["lessons"] == 1
    assert set(scores(command, "Ada", "Tic-Tac-Toe").values()) == {0}
    assert command("match", "Tic-Tac-Toe", "Ada", "Bob", "--json")["matches"] == 100


def test_settings_are_fixed_once_learning_begins_but_a_fork_may_change_them(ada, command):
    command("ai", "study", "Ada", "--tournament", STOCK)
    with pytest.raises(Refusal, match="fixed"):
        lessons.change_settings(ada, checked_settings(offense=1))
    fork = lessons.fork(ada, "Bold")
    lessons.change_settings(fork, checked_settings(offense=1))
    command("ai", "study", "Bold")
    assert digest("Bold") == digest("Ada")
    assert scores(command, "Bold", "Tic-Tac-Toe") != scores(command, "Ada", "Tic-Tac-Toe")


def test_weights_from_another_version_are_replaced_by_studying_again(ada, command, client):
    command("ai", "study", "Ada", "--tournament", STOCK)
    before, learned = digest("Ada"), ada.lessons.get().learned
    Weights.objects.update(learner_version=0, arrays=b"unreadable")
    lessons.relearn_outdated()
    assert Player.named("Ada").pending == 1
    drain()
    assert (digest("Ada"), ada.lessons.get().learned) == (before, learned)
    assert b"studied again" in client.get("/players/Ada/curriculum/").content


def test_what_is_made_from_an_ai_that_is_not_shared_is_not_shared(cast):
    owner = cast["owner"]
    secret = directory.create_ai("Secret", checked_settings(), owner, shared=False)
    made, _ = one_of_each("Lab", RuleSet.named("Achi"), secret, owner)
    assert {each.shared for each in [lessons.fork(secret, "Fork", owner=owner), *made]} == {False}


@pytest.mark.parametrize("state", ["planned", "running", "failed"])
def test_studying_cannot_run_or_hold_up_a_tournament_of_somebody_elses(cast, state):
    pupil = directory.create_ai("Pupil", checked_settings(), cast["trainer"])
    theirs = plan("Achi", "Random", "Random", owner=cast["trainer"])
    lessons.add(pupil, [theirs])  # as an earlier release would have let it
    Tournament.objects.filter(pk=theirs.pk).update(owner=cast["owner"], state=state)
    theirs.refresh_from_db()
    with pytest.raises(Refusal, match="somebody else's"):
        lessons.add(directory.create_ai("Other", checked_settings(), cast["trainer"]), [theirs])
    lessons.study(pupil)
    with pytest.raises(Refusal, match="somebody else's"):
        runner.finish(directory.study_work(pupil))
    assert Tournament.objects.values_list("state", "needed").get(pk=theirs.pk) == (state, False)


def test_anyone_may_study_a_tournament_that_is_over(cast):
    theirs = run(plan("Achi", "Random", "Random", owner=cast["owner"]))
    assert lessons.add(directory.create_ai("Pupil", checked_settings(), cast["trainer"]), [theirs])


def test_strength_is_the_same_however_its_matches_are_cut(ada, command, monkeypatch):
    monkeypatch.setattr(strength, "AGAINST_RANDOM", 4)
    points = []
    for name, seconds in (("Ada", 60), ("Bob", 0)):
        monkeypatch.setattr(strength, "SLICE_SECONDS", seconds)
        command(
            "ai",
            "study",
            name,
            "--tournament",
            run(plan("Tic-Tac-Toe", "Random", "Random", matches=30)).name,
            "--seed",
            1,
        )
        drain()
        points.append(list(Player.named(name).strengths.order_by("pk").values_list("matches", "points", "distinct")))
    assert points[0] == points[1]
    assert [distinct is None for *_, distinct in points[0]] == [True, False] * 2  # Random, and then Perfect


def test_an_ai_that_is_outdated_at_one_family_goes_on_playing_the_others(ada, command, monkeypatch):
    for game in ("FowlPlay", "Achi"):
        command("ai", "study", "Ada", "--tournament", run(plan(game, "Random", "Random", matches=10)).name)
    before = dict(ada.weights.filter(state="current").values_list("game__name", "digest"))
    kept, achi = ada.weights.get(state="current", game__name="Achi").pk, scores(command, "Ada", "Achi")
    monkeypatch.setitem(FAMILIES, "fowl", FAMILIES["fowl"]._replace(features_version=2))
    lessons.relearn_outdated()
    assert scores(command, "Ada", "Achi") == achi
    assert run(plan("Achi", "Ada", "Random")).state == "finished" and Player.named("Ada").pending == 1
    with pytest.raises(Refusal, match="pending curriculum"):
        command("analyze", "FowlPlay", "Ada")
    drain()
    current = ada.weights.filter(state="current")
    assert dict(current.values_list("game__name", "digest")) == before
    assert (current.get(game__name="Achi").pk, current.get(game__name="FowlPlay").features_version) == (kept, 2)


def test_a_match_that_is_too_long_to_study_is_refused_with_its_cause(command):
    save_rule_set("Wolves", "fowl", {"goal": 109, "chickens": 1, "wolves": 500})
    command("ai", "create", "Patient")
    with pytest.raises(Refusal, match="too long to study: a player may make 65,535 moves"):
        command("ai", "train", "Patient", "Wolves", "--matches", 1)
