"""A round robin names its winner only where luck cannot explain the lead."""

import pytest

from tournaments.record.winner import verdict


def played(first, second, wins, distinct=100, game="Achi"):
    sides = (first, wins), (second, 100 - wins)
    players = [{"name": name, "wins": won, "draws": 0, "losses": 100 - won} for name, won in sides]
    return {"game": game, "matches": 100, "distinct": distinct, "rated": True, "players": players}


@pytest.mark.parametrize(
    ("sets", "words"),
    [
        ([played("A", "B", 25)], "B is the winner, with a score of 75%"),
        ([played("A", "B", 55)], "cannot tell who is best. A scored 55%, but B may be as good"),
        ([played("A", "B", 75, distinct=4)], "cannot tell"),
        ([played("A", "B", 52), played("A", "C", 90), played("B", "C", 88)], "A scored 71%, but B may be as good"),
    ],
)
def test_the_winner_is_named_or_said_to_be_unclear(sets, words):
    assert words in verdict({"state": "finished", "sets": sets})
    assert verdict({"state": "aborted", "sets": sets}) == ""


@pytest.mark.parametrize("other", [played("B", "C", 90), played("A", "B", 90, game="Hex7")])
def test_scores_from_different_opponents_or_games_name_nobody(other):
    assert verdict({"state": "finished", "sets": [played("A", "B", 90), other]}) == ""
