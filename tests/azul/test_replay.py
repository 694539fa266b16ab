import json

import pytest

from games import registry
from games.records.replay import replay_line

DEALS = ["BBBB", "YYYY", "RRRR", "KKKK", "WWWW"]
MOVES = ["1:B:4", "2:Y:5", "3:R:3", "4:K:F", "5:W:5"]


def result(*rounds, **record):
    return replay_line(json.dumps({"game": "Azul", "rounds": rounds, **record}), registry.stock_game)


def a_round(factories=DEALS, moves=MOVES, **more):
    return {"factories": factories, "moves": moves, **more}


def test_replay_agrees_with_every_reference_game(reference, command):
    file = reference / "azul-games.jsonl"
    games, verdicts = ([*map(json.loads, text.splitlines())] for text in (file.read_text(), command("replay", file)))
    assert len(games) == 60
    for game, found in zip(games, verdicts, strict=True):
        assert found["legal_counts"] == [count for played in game["rounds"] for count in played["legal_counts"]]
        assert found["scores"] == [played["scores"] for played in game["rounds"]]
        assert found["final"] == game["final"]
        if (margin := game["final"][0] - game["final"][1]) != 0:
            assert found["outcomes"] == (["win", "lose"] if margin > 0 else ["lose", "win"])


def test_scores_are_by_player_whoever_starts():
    unfinished = {"legal_counts": [30, 24, 15, 10, 4], "final": None, "outcomes": None}
    assert result(a_round(first=0)) == {**unfinished, "scores": [[1, 0]]}
    for one in (1, 1.0, "1"):
        assert result(a_round(first=one)) == {**unfinished, "scores": [[0, 1]]}


def test_an_unfinished_round_has_no_scores():
    assert result(a_round(moves=MOVES[:2])) == {
        "legal_counts": [30, 24],
        "scores": [],
        "final": None,
        "outcomes": None,
    }


def test_a_plain_list_of_deals_and_moves_replays_too():
    found = replay_line(json.dumps({"game": "azul", "moves": DEALS + MOVES}), registry.stock_game)
    assert found["legal_counts"][-5:] == [30, 24, 15, 10, 4]


@pytest.mark.parametrize(
    ("rounds", "error"),
    [
        ([a_round(first=2)], '"first" must be 0 or 1'),
        ([a_round(first=True)], '"first" must be 0 or 1'),
        ([[]], '"rounds" must be a list of objects'),
        ([a_round(moves=[1])], '"rounds" must be a list of objects'),
        ([a_round(DEALS[:4])], "Round 1: The tiles of factory 5 are missing."),
        ([a_round([*DEALS, "BBBB"])], "Round 1: Only 5 factories are filled, not 6."),
        ([a_round(["BBB", *DEALS[1:]])], 'Factory 1 cannot hold "BBB". This factory gets 4 tiles, not 3.'),
        ([a_round(["BBBG", *DEALS[1:]])], 'Factory 1 cannot hold "BBBG".'),
        ([a_round(moves=["1:B:4", "1:B:4"])], 'Round 1: Move 2, "1:B:4", is not legal. Factory 1 is empty.'),
        ([a_round(moves=[*MOVES, "BBBB"])], "No tile is left to take in this round."),
        ([a_round(moves=MOVES[:4]), a_round()], "Round 2: The round before it still has tiles to take."),
        ([a_round(["BBBB"] * 5, [f"{n}:B:F" for n in range(1, 6)]), a_round()], "There are no blue tiles left"),
    ],
)
def test_a_bad_record_is_refused_with_its_cause(rounds, error):
    assert error in result(*rounds)["error"]
