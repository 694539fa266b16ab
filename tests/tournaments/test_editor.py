import pytest

from tests.pages import Browser
from tests.workbooks import upload
from tournaments.models import Tournament

TAKEN = "Random 3on5sq 500"


def plan_file(sets, more=""):
    return upload(
        f"game,matches,player1,player2{more}\n" + "".join(f"Achi,{n + 1},Random,Random\n" for n in range(sets))
    )


def planned(name):
    return [each.planned for each in Tournament.named(name).sets.all()]


@pytest.fixture
def editor(cast):
    browser = Browser(cast["trainer"])
    browser.open("/tournaments/new/")
    return browser


def test_a_bot_that_cannot_play_the_game_gets_a_message(editor):
    page = editor.press("Save the plan", **{"0-game": "Connect4", "0-player2": "Perfect"})
    assert "Perfect cannot play Connect4" in page.text and page.value("0-player2") == "Perfect"


@pytest.mark.parametrize("sets", [3, 121])
def test_a_plan_uploaded_under_a_taken_name_is_kept(editor, sets):
    page = editor.press("Save the plan", name=TAKEN, file=plan_file(sets, ",remarks"))
    assert "already a tournament" in page.text and "remarks" in page.text
    assert "required" in editor.press("Save the plan", name="").text
    editor.press("Save the plan", name="Free")
    assert planned("Free") == list(range(1, sets + 1))


def test_a_plan_of_many_sets_can_be_renamed_or_replaced(editor):
    editor.press("Save the plan", name="Long", file=plan_file(121))
    address = f"/tournaments/{Tournament.named('Long').pk}/edit/"
    editor.open(address)
    assert "already a tournament" in editor.press("Save the plan", name=TAKEN).text
    editor.press("Save the plan", name="Renamed")
    assert len(planned("Renamed")) == 121
    editor.open(address)
    editor.press("Save the plan", file=plan_file(2))
    assert planned("Renamed") == [1, 2]


def test_a_chosen_file_outlasts_adding_a_set_and_a_refused_one_leaves_the_rows(editor):
    editor.press("Add a set", file=plan_file(2))
    assert "lacks matches" in editor.press("Save the plan", file=upload("game,player1,player2")).text
    editor.press("Save the plan", name="Mine")
    assert planned("Mine") == [1, 2, 2]


def test_a_plan_with_no_sets_is_refused(editor):
    editor.press("Delete set 1")
    assert "this one has 0" in editor.press("Save the plan").text
