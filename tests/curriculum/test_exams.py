"""The exam: its files, its marking, its command and its pages."""

import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import Refusal
from common.jobs import runner
from common.models import Job
from curriculum.evaluation import exam_files, exams, marking
from curriculum.models import Exam
from curriculum.storage import removal
from games import registry
from games.models import RuleSet
from players.models import Player
from players.policies import catalogue
from players.policies.interface import Judgement, Policy
from tests.helpers import drain
from tests.pages import Browser

# Black to move: 3,1 wins, 3,2 blocks and draws, and the rest lose.
WIN = {
    "game": "Tic-Tac-Toe",
    "group": "wins",
    "moves": ["1,1", "1,2", "2,1", "2,2"],
    "values": {"3,1": 1, "3,2": 0, "1,3": -1, "2,3": -1, "3,3": -1},
}
LAST = {"game": "tic-tac-toe", "moves": ["1,1", "2,1", "3,1", "2,2", "1,2", "3,2", "2,3", "1,3"], "values": {"3,3": 0}}
FOWL = {"game": "FowlPlay", "group": 7, "moves": ["draw", "chicken"], "values": {"draw": 0.1, "hold": -0.05}}


def text_of(*lines):
    return "".join(f"{json.dumps(line)}\n" for line in lines)


@pytest.fixture
def sit(command, tmp_path):
    def run(text, player, *options, encoding="utf-8"):
        (path := tmp_path / "paper.jsonl").write_bytes(text.encode(encoding))
        return command("exam", path, player, *options)

    return run


class Always(Policy):
    def __init__(self, text):
        self.text = text

    def decision(self, seen, number):
        return Judgement(seen.position.read(self.text) if len(seen.position.legal) > 1 else seen.position.legal[0])


@pytest.mark.parametrize(("move", "wrong"), [("3,1", 0), ("3,2", 1), ("3,3", 1)])
def test_a_move_is_a_mistake_if_another_has_a_higher_value(move, wrong):
    questions = exam_files.questions(text_of(WIN, WIN, LAST | {"game": WIN["game"]}))[WIN["game"]]
    found = marking.mark(registry.stock_game("Tic-Tac-Toe"), Always(move), questions).described()
    assert found.pop("seconds_a_move") > 0
    assert (found.pop("forfeits"), found.pop("cut_short")) == (0, 0)
    assert found == {"positions": 3, "mistakes": wrong * 2 / 3, "by_group": {"wins": wrong, "all": 0}}


def test_mcts_errs_in_about_one_public_position_in_twelve(reference):
    game, text = registry.stock_game("Connect4"), (reference / "connect4-exam.jsonl").read_text()
    marks = marking.mark(game, catalogue.policy("mcts", game, {}), exam_files.questions(text)["Connect4"])
    assert 0.065 < marks.described()["mistakes"] < 0.095 and len(marks.groups) == 6


def test_the_command_takes_several_games_and_any_encoding(sit):
    text = text_of(WIN, FOWL, LAST)
    clean = sit(text, "MCTS-100", "--seed", 4, "--json")
    saved = sit("\r\n" + text.replace("\n", " \r\n").rstrip(), "MCTS-100", "--seed", 4, "--json", encoding="utf-16")
    assert (clean["positions"], sorted(clean["by_group"]), clean["by_group"]["wins"]) == (3, ["7", "all", "wins"], 0)
    assert saved["positions"] == 3 and saved["by_group"].keys() == clean["by_group"].keys()
    assert "Perfect made a mistake in 0.0% of 2 positions" in sit(text_of(WIN, LAST), "Perfect")


def test_a_seed_repeats_it_however_it_is_sliced(sit, monkeypatch):
    whole = sit(text_of(*[WIN] * 30), "Random", "--seed", 1, "--json")
    monkeypatch.setattr(exams, "SLICE_SECONDS", 0)
    sit(text_of(*[WIN] * 30), "Random", "--seed", 1, "--json")
    first, second = (exams.marks_of(exam).mistakes for exam in Exam.objects.all())
    assert first == second and 0.5 < whole["mistakes"] < 1


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ([1], 'Line 2: It must be an object with a "game"'),
        (WIN | {"game": "Conect4"}, 'Line 2: There is no game named "Conect4". Did you mean "Connect4"'),
        (WIN | {"game": "Connect4"}, "Perfect cannot play Connect4"),
        (WIN | {"moves": "1,1"}, 'Line 2: "moves" must list'),
        (WIN | {"moves": ["1,1", "1,1"]}, 'Line 2: Move 2, "1,1", is not legal'),
        (WIN | {"moves": ["\0\ud800"]}, "Line 2: Move 1, "),
        (WIN | {"moves": [*WIN["moves"], "3,1"]}, "Line 2: The match is over"),
        (WIN | {"values": {"3,1": 1}}, 'Line 2: The legal move "3,2" has no value'),
        (WIN | {"values": {"1,1": 1}}, 'Line 2: "1,1" has a value, but is not legal'),
        (WIN | {"values": {"3,1": float("nan")}}, 'Line 2: The value of "3,1" must be a number from -1 to 1'),
        (WIN | {"group": []}, 'Line 2: "group" must be a name'),
    ],
)
def test_a_faulty_file_is_refused_by_line_and_leaves_nothing(sit, line, words):
    with pytest.raises(Refusal, match=re.escape(words)):
        sit(text_of(WIN, line), "Perfect")
    assert not Exam.objects.exists() and not Job.objects.exists()


def test_limits_are_kept():
    many_groups = text_of(*(WIN | {"group": number} for number in range(101)))
    for text, words in (("", "empty"), ("{}\n" * 20_001, "20,000"), (many_groups, "100 groups"), ("[" * 10**5, "JSON")):
        with pytest.raises(Refusal, match=words):
            exam_files.questions(text)


ANY_JSON = st.recursive(
    st.none() | st.floats() | st.text("13,x"),
    lambda inner: st.lists(inner) | st.dictionaries(st.text("13,x"), inner),
    max_leaves=4,
)


@settings(max_examples=60)
@given(st.sampled_from([*WIN]), ANY_JSON)
def test_any_value_in_any_field_is_read_or_refused(key, value):
    try:
        [[question]] = exam_files.questions(text_of(WIN | {key: value})).values()
        position, values = marking.posed(registry.stock_game("Tic-Tac-Toe"), question)
    except Refusal as refusal:
        assert str(refusal).startswith("Line 1: ")
    else:
        assert sorted(values) == sorted(position.legal)


@pytest.mark.parametrize(("game", "solver"), [("Tic-Tac-Toe", "Perfect"), ("FowlPlay", "Optimal")])
def test_a_solved_game_needs_no_file(db, game, solver):
    taken = [exams.request_solved(Player.named(name), RuleSet.named(game)) for name in (solver, "Random")]
    drain()
    best, random = (exams.marks_of(Exam.objects.get(pk=exam.pk)).described() for exam in taken)
    assert best["positions"] == random["positions"] == 500 and [*best["by_group"]] == [*marking.STAGES]
    assert best["mistakes"] == 0 and random["mistakes"] > 0.4
    with pytest.raises(Refusal, match="Connect4 is not solved here"):
        exams.request_solved(Player.named("Random"), RuleSet.named("Connect4"))


def test_the_stats_tab_takes_a_file_and_shows_the_mistakes_as_boards(cast):
    browser = Browser(cast["trainer"])
    browser.open("/players/Random/stats/")
    paper = text_of(*[WIN | {"group": "<b>wins"}] * 40).encode()
    assert (
        "Checking the positions" in browser.press("Exam from the file", file=SimpleUploadedFile("my.jsonl", paper)).text
    )
    drain()
    page = browser.open(browser.page.address)
    assert page.text.count('<table class="board"') == 6 and "3,1 is a win." in page.text and "<b>wins" not in page.text
    assert 'id="space' not in page.text
    browser.open("/players/Random/stats/")
    assert "my.jsonl" in browser.page.text
    browser.press("Exam from the file", file=SimpleUploadedFile("bad", text_of(WIN | {"moves": ["9,9"]}).encode()))
    drain()
    assert "Line 1: Move 1" in browser.open(browser.page.address).text
    assert "bad" not in browser.press("Delete").text.partition('id="exams"')[2].partition("</ul>")[0]


def test_it_keeps_the_weights_that_it_began_with_and_goes_with_its_ai(command):
    command("ai", "create", "Ada")
    command("ai", "study", "Ada", "--tournament", "Random Tic-Tac-Toe 500")
    ada = Player.named("Ada")
    first, second = (exams.request_solved(ada, RuleSet.named("Tic-Tac-Toe")) for _ in range(2))
    runner.finish(first.work)
    command("ai", "study", "Ada", "--tournament", "Random Tic-Tac-Toe 500")
    assert Exam.objects.get(pk=second.pk).weights.state == "past"
    assert removal.delete_ai(ada) and not Exam.objects.exists() and not Job.objects.filter(kind="exam").exists()
