"""The trainer's pages and commands report what was really done."""

import io
from importlib import import_module

import pytest
from django.apps import apps

from common.jobs import runner
from curriculum.evaluation import comparisons, exams
from curriculum.exchange.reading import import_ai
from curriculum.exchange.writing import export
from curriculum.models import Exam
from curriculum.study import coaching, lessons
from games.models import RuleSet
from players import directory
from players.ai.algorithms import checked_settings
from players.models import Player
from players.policies import catalogue
from tests.curriculum.test_exams import LAST, WIN, text_of
from tests.curriculum.test_pages import teach, words
from tests.helpers import drain, plan, run
from tests.pages import Browser
from tournaments.models import Standing

ADA = "/players/Ada/curriculum/"


@pytest.fixture(autouse=True)
def no_strength(monkeypatch):
    monkeypatch.setattr("curriculum.evaluation.strength.plan", lambda *_: None)


@pytest.fixture
def ada(cast):
    return directory.create_ai("Ada", checked_settings(), cast["owner"])


@pytest.fixture
def owner(cast, ada):
    return Browser(cast["owner"])


def test_revision_is_not_counted_as_matches_played(ada, owner, cast):
    lessons.change_settings(ada, checked_settings(lookahead=10))
    coaching.begin(ada, RuleSet.named("Connect4"), 50, seed=1)
    while ada.lessons.filter(pending=False).count() < 2:
        runner.run_slice()
    coaching.stop(ada)
    drain()
    assert "was stopped, after 30 of 50 matches" in words(owner.open(ADA))
    import_ai("Copy", io.BytesIO(export(ada)), cast["owner"])
    for name in ("Ada", "Copy"):
        assert "10 matches, and 20 earlier revised" in words(owner.open(f"/players/{name}/curriculum/"))
    assert "revised" not in words(owner.open(f"{ADA}?at=1"))


def counts():
    return {
        row.player.name: (row.played, row.self_play, row.won + row.drawn + row.lost) for row in Standing.objects.all()
    }


def test_a_match_counts_once_for_a_player_with_several_seats(ada, command):
    run(plan("3P-Notakto", "Ada", "Random", "Random", matches=6))
    run(plan("3P-Notakto", "Ada", "Ada", "Ada", matches=3))
    assert counts() == {"Ada": (9, 3, 6), "Random": (6, 6, 0)}
    assert command("player", "Ada", "--json")["stats"][0]["played"] == 9


def test_an_upgrade_recounts_self_play(ada):
    run(plan("Tic-Tac-Toe", "Ada", "Ada", matches=20))
    run(plan("Tic-Tac-Toe", "Ada", "Random", matches=4))
    right = list(Standing.objects.order_by("pk").values())
    for standing in Standing.objects.all():
        lost, drawn, won = (standing.seats.filter(outcome=outcome).count() for outcome in range(3))
        Standing.objects.filter(pk=standing.pk).update(won=won, drawn=drawn, lost=lost, self_play=0)
    assert counts()["Ada"][0] == 44
    import_module("tournaments.migrations.0010_self_play").count_once(apps, None)
    assert list(Standing.objects.order_by("pk").values()) == right


def test_fork_takes_the_point_that_is_chosen_and_not_the_one_that_was_drawn(ada, owner):
    teach(ada)
    teach(ada)
    _, sent = owner.open(ADA).request("Fork")
    assert (sent["do"], sent["at"]) == ("fork", ["2"])  # the choice travels with the button, as it stands
    owner.press("Fork", at=1)
    assert Player.named("Ada-2").lessons.count() == 1


def test_a_lesson_with_no_matches_leaves_the_settings_open(ada, owner):
    [empty] = lessons.add(ada, [run(plan("Achi", "Random", "Random", matches=4))])
    lessons.narrow(empty, only_anomalies=True)
    lessons.study(ada)
    drain()
    assert "It learned nothing from this lesson" in words(owner.open(ADA))
    owner.press("Save", offense="0.9")
    assert Player.named("Ada").settings.offense == 0.9
    teach(ada)
    assert lessons.has_begun(ada)


def test_the_layout_of_an_exams_file_changes_no_result(db):
    clean = text_of(*[WIN] * 12, LAST | {"game": WIN["game"]}, *[WIN] * 12)
    spaced = "\n" + clean.replace("\n", "\n \n")
    respelt = clean.replace("Tic-Tac-Toe", "tic-tac-toe", 1).replace('"Tic-Tac-Toe", "moves"', '"tic-tac-toe", "moves"')
    for text in (clean, spaced, respelt):
        exams.request(Player.named("Random"), "Paper", exams.read(text), seed=1)
    drain()
    first, *others = ([move for _, move, _ in exams.marks_of(exam).mistakes] for exam in Exam.objects.all())
    assert len(set(first)) > 1 and others == [first, first]


@pytest.mark.parametrize(("work", "cut_short"), [(catalogue.SEARCH_WORK, 0), (1, 2)])
def test_an_exam_counts_the_moves_whose_search_was_cut_short(command, client, tmp_path, monkeypatch, work, cut_short):
    monkeypatch.setattr(catalogue, "SEARCH_WORK", work)
    directory.create_bot("Searcher", "mcts", {"simulations": 500 + cut_short})
    values = dict.fromkeys("1234567", 0)
    (tmp_path / "paper").write_text(text_of(*[{"game": "Connect4", "moves": [], "values": values}] * 2))
    assert command("exam", tmp_path / "paper", "Searcher", "--json")["cut_short"] == cut_short
    page = client.get(Exam.objects.get().get_absolute_url())
    assert ("cut short on 2 moves of 2" in words(page)) == bool(cut_short)


def test_measuring_an_ai_at_a_game_that_it_has_not_studied_warns(ada, owner, command, tmp_path):
    (tmp_path / "paper").write_text(text_of(WIN))
    warning = "Ada has not studied Tic-Tac-Toe"
    assert warning in command("exam", tmp_path / "paper", "Ada")
    compared = comparisons.request(RuleSet.named("Tic-Tac-Toe"), ada, Player.named("Random"))
    comparisons.stop(compared)
    teach(ada, "Tic-Tac-Toe")
    for earlier in (Exam.objects.get(), compared):
        assert warning in words(owner.open(earlier.get_absolute_url()))
    assert warning not in command("exam", tmp_path / "paper", "Ada")


def test_tuning_at_a_game_that_is_nowhere_in_the_curriculum_warns(ada, owner, command):
    warning = "has not studied Connect4, so it cannot be tuned"
    owner.open(ADA)
    assert warning in words(owner.press("Save", tune_game="Connect4"))
    assert warning in command("ai", "fork", "Ada", "Kid", "--tune-game", "Connect4")
    lessons.add(ada, [plan("Connect4", "Random", "Random", owner=ada.owner)])
    assert warning not in words(owner.open(ADA))


@pytest.mark.parametrize("slices", [0, 2])
def test_a_fork_that_tunes_itself_shows_its_progress_and_can_be_stopped(ada, owner, monkeypatch, slices):
    monkeypatch.setattr("curriculum.tuning.trials.SLICE_SECONDS", 0.001)
    teach(ada, "Tic-Tac-Toe")
    owner.open(ADA)
    owner.press("Fork")
    owner.press("Study now", tune_game="Tic-Tac-Toe")
    for _ in range(slices):
        runner.run_slice()
    page = words(owner.open("/players/Ada-2/curriculum/"))
    assert "0 of 3 sliders" in page and ("trial 1, of Offense" in page) == bool(slices)
    assert "It was stopped, so its settings stay as they were" in words(owner.press("Stop tuning"))
    drain()
    fork = Player.named("Ada-2")
    assert (fork.pending, fork.sliders, fork.tunings.get().stopped) == (0, ada.sliders, True)


def test_one_of_each_studies_the_game_that_it_is_ranked_at(owner):
    owner.open("/one-of-each/")
    refused = owner.press("Raise seven AIs", name_prefix="Lab", game="Achi", curriculum="Random 3on5sq 500")
    assert "Random 3on5sq 500 has no Achi to study" in words(refused)
    for prefix, game in (("Lab", "Achi"), ("Stock", "Tic-Tac-Toe")):
        owner.open("/one-of-each/")
        owner.press("Raise seven AIs", name_prefix=prefix, game=game)
        studied = Player.named(f"{prefix}-perceptron").lessons.get().tournament
        assert (studied.name, {each.game.name for each in studied.sets.all()}) == (f"Random {game} 500", {game})
