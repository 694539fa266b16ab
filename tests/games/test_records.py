"""Each format of matches from elsewhere: what it means, and that no text breaks its reader."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import Refusal
from games import registry
from games.position import Position
from games.records import formats
from games.records.replay import replay_line

FIRST, SECOND = ["win", "lose"], ["lose", "win"]
PSQ = "Piskvorky 15x15, 11:11, 0\n" + "".join(f"{x},2,15\n{x},15,0\n" for x in range(1, 5)) + "5,2,3\none\ntwo\n-1\n"
FIVE = "(;FF[4]GM[4]C[a comment (with \\] in it];B[ab];W[ao];B[bb];W[bo];B[cb];W[co];B[db](;W[do];B[eb])(;W[eb]))"


def episode(actions, **configuration):
    steps = [
        [
            {"action": column if seat != made % 2 else 0, "status": "INACTIVE" if seat != made % 2 else "ACTIVE"}
            for seat in (0, 1)
        ]
        for made, column in enumerate([0, *actions])
    ]
    return {"name": "connectx", "configuration": configuration, "steps": steps}


def replay(text):
    def game_for(game):
        if isinstance(game, str) or not game.family:
            return registry.stock_game(game if isinstance(game, str) else "Hex7")
        return registry.load(registry.read_rules(game.family, game.rules))

    return [replay_line(record, game_for) for _, record in formats.split(text)]


def random_match(game, seed):
    position, chance = Position.start(registry.stock_game(game)), random.Random(seed)
    while not position.over:
        position = position.play(chance.choice(position.moves))
    return position


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("1212121", "1 2 1 2 1 2 1"),
        ('"1212121"\t-18', "1 2 1 2 1 2 1"),
        ("1 2 1, 2 1 2 1", "1 2 1 2 1 2 1"),
        (json.dumps(episode([0, 6, 0, 6, 0, 6, 0]), indent=2), "1 7 1 7 1 7 1"),
        (json.dumps(episode([0, 4, 0, 4, 0], columns=5, rows=4, inarow=3)), "1 5 1 5 1"),
        (PSQ, "1,2 1,15 2,2 2,15 3,2 3,15 4,2 4,15 5,2"),
        (PSQ.replace(",", " , ").replace("\n", " \n\n ") + "1,Renju", "1,2 1,15 2,2 2,15 3,2 3,15 4,2 4,15 5,2"),
        (FIVE.lower().replace("gm", "Gm").replace(";b[", ";Black["), "1,2 1,15 2,2 2,15 3,2 3,15 4,2 4,15 5,2"),
        (FIVE, "1,2 1,15 2,2 2,15 3,2 3,15 4,2 4,15 5,2"),
        (
            "From a friend:\n" + FIVE.replace(";", "\n ; ").replace("[", " [ "),
            "1,2 1,15 2,2 2,15 3,2 3,15 4,2 4,15 5,2",
        ),
        ("(;GM[11]SZ[3];B[A1];W[b1];B[a2];W[b2];B[a3])", "1,1 2,1 1,2 2,2 1,3"),
    ],
)
def test_each_format_gives_its_moves_and_a_win_for_the_first_player(text, moves):
    [(_, record)] = formats.split(text)
    assert formats.read(record).moves == moves.split()
    assert replay(text)[0]["outcomes"] == FIRST


def test_records_are_numbered_by_the_line_on_which_they_begin():
    listed = json.dumps([episode([]), episode([])], indent=1)
    second = 2 + len(json.dumps(episode([]), indent=1).splitlines())
    for text, lines in (("\n44\n\n 45\n", [2, 4]), (f"{FIVE}{FIVE}\n\n{FIVE}", [1, 1, 3]), (2 * PSQ, [1, 14])):
        assert [line for line, _ in formats.split(text)] == lines
    assert [line for line, _ in formats.split(listed)] == [2, second]
    with pytest.raises(Refusal, match=r"not JSON.*line"):
        list(formats.split(listed[:-20]))


def test_reversi_may_leave_out_its_passes_and_set_up_its_first_pieces():
    end = next(each for seed in range(99) if "pass" in (each := random_match("Reversi", seed)).history)
    nodes = [
        f";{'BW'[made % 2]}[{'' if move == 'pass' else chr(96 + int(move[0])) + move[2]}]"
        for made, move in enumerate(end.history)
    ]
    [expected] = replay(json.dumps({"game": "Reversi", "moves": end.history}))
    for moves in (nodes, [node for node in nodes if "[]" not in node], [*nodes, ";B[pass];W[tt]"]):
        assert replay(f"(;GM[2]AB[e4][d5]AW[dd][ee]{''.join(moves)})") == [expected]
    assert expected["outcomes"] == end.outcomes


@pytest.mark.parametrize(
    ("rest", "outcomes"),
    [
        ("W[swap-sides];W[c1];B[b2];W[c2];B[b3]RE[B+]", SECOND),  # the second player takes over b1, and goes down
        ("W[swap-pieces];B[a3];W[b2];B[b3];W[c2]RE[W+]", SECOND),  # b1 becomes white's a2, and goes across
        ("W[swap-sides];W[resign]", SECOND),
        ("W[a1];B[forfeit]", SECOND),
        ("W[a1]RE[B+Resign]", FIRST),
        ("W[a1]RE[W+T]", SECOND),
        ("W[a1]RE[0]", ["draw", "draw"]),
        ("W[a1]RE[B+]", None),
    ],
)
def test_hex_swaps_either_way_and_may_be_resigned(rest, outcomes):
    assert replay(f"(;GM[11]SZ[3];B[b1];{rest})")[0]["outcomes"] == outcomes


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("4480", 'Move 3, "8", is not legal'),
        ("45 45 45 4", "one match"),
        ("45454544", "already over"),
        (json.dumps(episode([0, None])), "Step 2 has no move"),
        (json.dumps(episode([7])), "not a stack"),
        (json.dumps(episode([]) | {"name": "halite"}), "only ConnectX"),
        (PSQ.replace("2,15,0", "2;15"), "Move 4 cannot be read"),
        (PSQ.replace("15x15", "99x99"), "20"),
        (FIVE[:-1], "not well-formed"),
        (FIVE.replace(";W[ao]", ""), "other player's turn"),
        (FIVE.replace("FF[4]", "RE[W+]"), "another result"),
        (FIVE.replace("FF[4]", "AB[hh]"), "sets up pieces"),
        ("(;" + "(;" * 600_000, "characters"),
        ("(;" + "[" * 500_000, "not well-formed"),
        ("{" + " \n" * 500_000 + "x", "not JSON"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_record_gets_its_reason(text, error):
    assert error in replay(text)[0]["error"]


SAMPLES = ["1212121 3", PSQ, FIVE, "(;GM[11]SZ[3]RE[B+R];B[b1];W[swap];B[a1])", "(;GM[2]SZ[4];B[b1])"]
SAMPLES += [json.dumps(each, indent=0) for each in (episode([0, 1], rows=6), [episode([0]), {"moves": ["a1"]}])]
SAMPLES += ["f5 d6 2.c3 pa 33-31", '[Event "x"]\n[Result "1-0"]\n1. f5 {a} (d3) d6 1-0', PSQ + "1,Renju"]
SAMPLES += ["(;GM[Othello]RE[-2:r]BO[4 ---- -O*- -*O- ---- *]B[b1//1];)", "(;EV[hex.1]SZ[3]RE[B];W[aa];B[swap];W[bb])"]
PIECES = [*'()[];:,{}"\\\n -09٣²x\ud800', "null", "[]", "1e999", "9" * 5000, "SZ[0]", "SZ[1:2]", "AB[]", "piskvorky"]


@pytest.mark.parametrize("sample", SAMPLES, ids=range(len(SAMPLES)))
@given(st.lists(st.tuples(st.integers(0, 400), st.integers(0, 4), st.sampled_from(["", *PIECES])), max_size=4))
def test_a_damaged_file_gives_results_or_a_refusal(sample, edits):
    for place, cut, piece in edits:
        place %= len(sample) + 1
        sample = sample[:place] + piece + sample[place + cut :]
    try:
        results = replay(sample)
    except Refusal:
        return
    assert results and all("error" in each or "legal_counts" in each for each in results)
