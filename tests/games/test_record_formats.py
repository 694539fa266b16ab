"""Any match, written as each source writes it, is read back as that match."""

import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games import registry
from games.position import Position
from games.records import formats
from games.records.record import hex_on
from games.records.replay import replayed
from tests.games.test_records import FIRST, SECOND, episode, random_match, replay

SEEDS = st.integers(0, 10_000)
CASES = st.sampled_from([str, str.lower, str.upper])
START = "8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *"
HEX5 = hex_on(5, 5, swap=True)
DRAWN = ["draw", "draw"]


def lettered(move, mirrored=False, rows_too=False):
    if "," not in move:
        return move
    column, row = map(int, move.split(",")[:: -1 if mirrored else 1])
    return chr(96 + column) + (chr(96 + row) if rows_too else str(row))


def assert_read_as(text, end, count=1):
    records = [record for _, record in formats.split(text)]
    assert len(records) == count
    for record in records:
        match = replayed(end.game, formats.read(record))
        assert (end.texts([move for move, _ in match.moves]), match.outcomes) == (end.history, end.outcome_codes)


def as_line(turns, lead):
    return "".join(move for _, move in turns)


def as_numbered_line(turns, lead):
    return " ".join(f"{number}. {move}" for number, (_, move) in enumerate(turns, 1)) + " 33-31"


def as_row(turns, lead):
    return f'1056798,Club A1,{lead},"{as_line(turns, lead).replace("pass", "")}"'


def as_pgn(turns, lead):
    result = f"{32 + lead}-{32 - lead}"
    moves = as_numbered_line(turns, lead).replace(" 2.", " {a1 (is) bad} (2. h8 (h7)) ; b2\n2.").removesuffix("33-31")
    return f'[Event "Club [A] (night)"]\n[Result "{result}"]\n\n{moves}{result}\n'


def as_ggf(turns, lead):
    moves = "".join(f"{colour}[{move.replace('pass', 'PA')}/-1.5/0.01]" for colour, move in turns)
    return f"1 (;GM[Othello]PB[ann]TY[8]RE[{lead:+}.000]BO[{START}]{moves};)"


@pytest.mark.parametrize("write", [as_line, as_numbered_line, as_row, as_pgn, as_ggf])
@given(SEEDS, CASES, st.booleans())
def test_othello_is_read_back_with_or_without_its_passes(write, seed, case, passes):
    end = random_match("Reversi", seed)
    turns = [("BW"[made % 2], lettered(move)) for made, move in enumerate(end.history) if passes or move != "pass"]
    lead = {"win": 2, "draw": 0, "lose": -2}[end.outcomes[0]]
    assert_read_as(case(write(turns, lead) + "\n") * 2, end, count=2)


def test_a_line_of_json_may_leave_out_a_forced_pass():
    end = next(each for seed in range(99) if "pass" in (each := random_match("Reversi", seed)).history)
    assert_read_as(json.dumps({"game": "Reversi", "moves": [move for move in end.history if move != "pass"]}), end)


@given(
    SEEDS, CASES, st.sampled_from(["swap", "swap-sides", "swap-pieces"]), st.sampled_from(["sides", "pieces", "golem"])
)
def test_hex_is_read_back_whatever_its_swap_is_called(seed, case, word, kind):
    chance, end = random.Random(seed), Position.start(registry.load(registry.read_rules(HEX5.family, HEX5.rules)))
    while not end.over:
        end = end.play("swap" if "swap" in end.moves else chance.choice(end.moves))
    first, _, *rest = end.history
    moves = [lettered(first, rows_too=kind == "golem"), word]
    moves += [lettered(move, mirrored=kind != "sides", rows_too=kind == "golem") for move in rest]
    colours = {"sides": "BW" + "WB" * 13, "pieces": "BW" * 14, "golem": "WB" * 14}[kind]
    head = "GM[11]"
    if kind == "golem":
        winner = "B" if end.outcomes == FIRST else "W"
        head = f"EV[{chance.choice(['null', 'ut.club.1', 'hex.ch.1'])}]RE[{winner}]SO[http://www.littlegolem.com]"
    nodes = "".join(f";{colour}[{move}]" for colour, move in zip(colours, moves, strict=False))
    text = case(f"(;FF[4]SZ[5]{head}{nodes})")
    assert formats.read(text).game == HEX5
    assert_read_as(text, end)


@given(SEEDS, CASES)
def test_five_in_a_row_and_connect4_are_read_back(seed, case):
    end = random_match("5on15sq", seed)
    moves = "".join(f"{move},{seed}\n" for move in end.history)
    assert_read_as(case(f"Piskvorky 15x15, 11:11, 0\n{moves}renju.zip\nb.zip\n-1\n1,Freestyle15_1\n") * 2, end, count=2)
    end = random_match("Connect4", seed)
    assert_read_as("".join(end.history), end)
    assert_read_as(json.dumps(episode([int(move) - 1 for move in end.history])), end)


@pytest.mark.parametrize(
    ("status", "ending"),
    [("ERROR", "crash"), ("TIMEOUT", "time"), ("INVALID", "illegal"), ("Invalid column: 9", "illegal")],
)
@pytest.mark.parametrize("made", range(3))
def test_the_kaggle_agent_that_fails_forfeits(status, ending, made):
    given = episode([3] * made + [9])
    given["steps"][-1][made % 2]["status"] = status
    match = replayed(registry.stock_game("Connect4"), formats.read(json.dumps(given)))
    assert (len(match.moves), match.ending) == (made, ending)
    assert replay(json.dumps(given))[0]["outcomes"] == (FIRST if made % 2 else SECOND)


def gomocup(black, white, verdict):
    moves = [move for pair in zip(black, [*white, None], strict=False) for move in pair if move]
    return "\n".join(["Piskvorky 15x15, 11:11, 0", *(f"{move},9" for move in moves), "a.zip", "b.zip", "-1", verdict])


SIX = [f"{column},8" for column in (2, 3, 4, 6, 7, 5)]
FIVE = [f"{column},8" for column in range(2, 7)]
APART = [f"{column},1" for column in range(1, 13, 2)]
GOLEM = "(;FF[4]EV[{}]SZ[13]RE[{}]SO[http://www.littlegolem.com];W[ma];B[swap];W[jd]{})"


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (gomocup(SIX, APART[:5], "1,Freestyle1"), FIRST),
        (gomocup(SIX, APART[:5], "2,Renju"), "Black's line of 6, at move 11, is no win at Renju"),
        (gomocup(APART, SIX, "2,Renju"), SECOND),
        (gomocup(APART, SIX, "2,Standard2"), "White's line of 6"),
        (gomocup(FIVE, APART[:4], "2,Renju"), FIRST),
        (gomocup(FIVE, ["1,8", "7,8", *APART[:2]], "1,Standard"), FIRST),
        (gomocup(FIVE, ["1,8", "7,8", *APART[:2]], "1,Caro"), "blocked at both ends"),
        (gomocup(FIVE[:2], APART[:2], "1,Renju"), SECOND),
        (gomocup(FIVE[:2], APART[:1], "1,Renju"), None),
        (gomocup(FIVE[:2], APART[:1], "2,Fastgame"), FIRST),
        (gomocup(FIVE[:2], APART[:1], "0,Fastgame"), None),
        ("(;GM[4]RU[Renju];B[ah];W[aa];B[bh];W[ca];B[ch];W[ea];B[eh];W[ga];B[fh];W[ia];B[dh])", "no win at Renju"),
        (GOLEM.format("null", "B", ";B[resign]"), FIRST),
        (GOLEM.format("hex.mc.2010", "W", ""), SECOND),
        (GOLEM.format("hex.mc.2010", "", ""), None),
        ("(;GM[11]SZ[3:4];B[a1];W[swap];B[b1])", "equal sides"),
        (f"(;GM[Othello]RE[-64.00:r]BO[{START}]B[f5];)", SECOND),
        (f"(;GM[Othello]RE[+2:t]BO[{START}]B[f5];)", FIRST),
        (f"(;GM[Othello]RE[?]BO[{START}]B[f5];)", None),
        (f"(;GM[Othello]TY[8a]BO[{START}]B[f5];)", "anti-Othello"),
        (f"(;GM[Othello]KM[-2.5]BO[{START}]B[f5];)", "komi"),
        (f"(;GM[Othello]BO[{START.replace('-O', '*O')}]B[f5];)", "sets up pieces"),
        ("(;GM[Amazons]B[D1-D7-G7];)", "only Othello"),
        ('[Result "0-1"]\n1. f5 d6 0-1', SECOND),
        ('[Result "1/2-1/2"]\n1. f5 d6 1/2-1/2', DRAWN),
        ('[Result "33-31"]\n1. f5 d6', None),
        ('[Result "1-0"]\n1. e4 e5 2. Nf3', 'Move 3, "nf3", is not a move of Othello'),
        ("f5d6a1", 'Move 3, "a1", is not legal'),
    ],
    ids=lambda value: re.sub(r"\W", "", str(value))[-24:],
)
def test_what_counts_as_a_result(text, result):
    [found] = replay(text)
    if isinstance(result, str):
        assert result in found["error"]
    else:
        assert found["outcomes"] == result


@pytest.mark.parametrize("event", ["havannah.in.4", "go19.ch.1"])
def test_little_golems_other_games_are_not_taken_for_hex(event):
    assert not formats.read(GOLEM.format(event, "B", "")).game.family
