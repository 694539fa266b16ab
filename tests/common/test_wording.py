"""Messages that a first-time reader can follow."""

import pytest

from common.errors import Refusal
from common.names import unknown
from common.progress import Step
from common.wording import counted, listed
from curriculum.evaluation import exam_files
from games import registry
from games.records import formats


@pytest.mark.parametrize(
    ("count", "noun", "words"),
    [
        (1, "match", "1 match"),
        (0, "match", "0 matches"),
        (1200, "rated move", "1,200 rated moves"),
        (2, "entry", "2 entries"),
        (2, "day", "2 days"),
        (2, "loss", "2 losses"),
        (2, "person", "2 people"),
    ],
)
def test_a_noun_agrees_with_its_count(count, noun, words):
    assert counted(count, noun) == words


def test_a_list_and_a_progress_read_as_english():
    assert [listed("ABC"[:length]) for length in (1, 2, 3)] == ["A", "A and B", "A, B and C"]
    assert Step("Measuring", 61, 100, "per cent").how_far == "61%"
    assert Step("Playing", 61, 1000, "matches").how_far == "61 of 1,000 matches"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("Asul", "Azul"), ("connect 4", "Connect4"), ("tictactoe", "Tic-Tac-Toe"), ("Fowl", "FowlPlay")]
    + [(other, None) for other in ("Oware", "Chess", "Go", "Shogi", "Mancala", "Backgammon")],
)
def test_a_name_is_suggested_for_a_slip_and_not_for_another_game(typed, meant):
    hint = str(unknown("game", typed, registry.stock_records())).partition(" Did you mean ")[2]
    assert hint == (f'"{meant}"?' if meant else "")


@pytest.mark.parametrize(
    ("read", "words"), [(formats.read, "not a match in any known format"), (exam_files.questions, "not a position")]
)
def test_plain_text_is_told_what_was_wanted_rather_than_that_it_is_bad_json(read, words):
    with pytest.raises(Refusal, match=words):
        read("Dear diary, today I played.")
