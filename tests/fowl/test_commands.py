import csv
import io
import sys
import textwrap

import numpy as np
import pytest

from common.errors import Refusal
from curriculum.study import lessons
from games.fowl.own_player import own_strategy
from games.fowl.rules import FowlRules
from players.models import Player
from tests.fowl import plain_game
from tests.helpers import plan, run

SMALL = "--goal", 12, "--chickens", 9, "--wolves", 2
TINY = "--goal", 4, "--chickens", 3, "--wolves", 2


@pytest.fixture
def fowlplay(command):
    return lambda *arguments: command("fowlplay", *arguments)


@pytest.fixture
def own(tmp_path):
    def write(body):
        lines = "from games import FowlPlayPlayer\nclass Mine(FowlPlayPlayer):\n def will_draw(self, i, j, k, w, c):\n"
        (tmp_path / "mine.py").write_text(lines + textwrap.indent(body, "  "))
        return f"{tmp_path / 'mine.py'}:Mine"

    return write


def rows_of(path):
    return [{key: float(cell) for key, cell in row.items()} for row in csv.DictReader(io.StringIO(path.read_text()))]


def test_the_reference_states_agree(fowlplay, reference):
    expected = rows_of(reference / "fowl-values.csv")
    values = fowlplay("value", "--file", reference / "fowl-values.csv", "--json")
    assert len(values) == len(expected) > 0
    for row, value in zip(expected, values, strict=True):
        assert value == pytest.approx({key: row[key] for key in ("value", "q_draw", "q_hold")}, abs=1e-9)


def test_a_forbidden_move_has_no_value(fowlplay):
    opening = pytest.approx(0.524217589056, abs=1e-9)
    assert fowlplay("value", 0, 0, 0, 0, 0, "--json") == {"value": opening, "q_draw": opening, "q_hold": None}
    assert fowlplay("value", 45, 3, 5, 1, 9, "--json") == {"value": 1, "q_draw": None, "q_hold": 1}


@pytest.mark.parametrize("helper", ["helper.py", "common.py", "players/models.py"])
def test_each_of_two_own_players_imports_the_modules_beside_it(tmp_path, helper):
    module = helper.removesuffix(".py").replace("/", ".")
    ours = sys.modules.get(module)

    def written(folder, limit, own_line):
        (tmp_path / folder / helper).parent.mkdir(parents=True)
        (tmp_path / folder / helper).write_text(f"LIMIT = {limit}")
        if "/" in helper:
            (tmp_path / folder / helper).with_name("__init__.py").touch()
        lines = "from games import FowlPlayPlayer\nclass Mine(FowlPlayPlayer):\n def will_draw(self, i, j, k, w, c):\n"
        (tmp_path / folder / "mine.py").write_text(f"{lines}  {own_line}\n  return k < LIMIT")
        return f"{tmp_path / folder / 'mine.py'}:Mine"

    rules = FowlRules(goal=8, chickens=6, wolves=2)
    importing = [own_strategy(rules, written(f"in{n}", n, f"from {module} import LIMIT")) for n in (2, 5)]
    situations = np.array([[0, 0, k, 0, k] for k in (1, 3, 6)]).T
    assert [each(situations).tolist() for each in importing * 2] == [[1, 0, 0], [1, 1, 0]] * 2
    assert sys.modules.get(module) is ours


def test_states_are_read_as_people_save_them_and_a_bad_row_is_named(fowlplay, tmp_path):
    path = tmp_path / "states.csv"
    path.write_text("My states\nNote;C;W;K;J;I\n\nfirst; 5;1;2;3;4.0\n", "utf-16")
    assert fowlplay("value", "--file", path, "--json") == [fowlplay("value", 4, 3, 2, 1, 5, "--json")]
    path.write_text("i,j,k,w,c\n")
    assert fowlplay("value", "--file", path, "--json") == []
    path.write_text("i,j,k,w,c\n0,0,0,0,0\n0,0,0,6,0\n")
    with pytest.raises(Refusal, match="Row 3: Impossible state: w"):
        fowlplay("value", "--file", path)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("value 50 0 0 0 0", "i, the mover's score, must be from 0 to 49"),
        ("value 0 -1 0 0 0", "j, the opponent's score"),
        ("value 0 0 3 0 2", "cannot be 2 when k is 3"),
        ("value 0 0 0 0 43", "c, the chickens"),
        ("value 48 0 3 0 9", "holds on reaching 50"),
        ("value 0 0 0", "five numbers"),
        ("value 0 0 0 0 0 --goal 100000", "too large to solve"),
        ("evaluate Optimal Optimul", 'Did you mean "Optimal"'),
        ("evaluate Fowl-Tiny Optimal --goal 20", "made for a goal of 50"),
        ("evaluate Perfect Optimal", "Perfect cannot play"),
        ("evaluate MCTS-100 Optimal", "cannot be evaluated exactly"),
        ("evaluate mine.py Optimal", "Name the class as well"),
        ("evaluate missing.py:Mine Optimal", "Cannot read"),
        ("simulate Random Random -n 0", "-n must be from 2"),
        ("compress --technique forest --bytes 64 --name New", "must be network or tree"),
        ("compress --technique tree --bytes 3 --name New", "takes from 32 to 4,096 bytes"),
        ("compress --technique tree --bytes 64 --name optimal", "already a player"),
        ("softmax --temperature nan --name New", "Temperature must be a number"),
        ("export-c Optimal out.c", "not a compact player"),
        ("table v out.csv --sample 0", "--sample must be from 1"),
    ],
)
def test_bad_requests_are_refused_with_the_reason(fowlplay, arguments, reason):
    with pytest.raises(Refusal, match=reason):
        fowlplay(*arguments.split())


def test_a_users_own_player_is_evaluated_and_simulated(fowlplay, own, capsys):
    mine = own("if k == 1 == c: print('thinking')\nreturn self.chickens - c > k * (self.wolves - w)")
    for action in (["evaluate"], ["simulate", "-n", 200, "--seed", 1]):
        rest = "Optimal", *SMALL, "--komi", 1, "--json"
        assert fowlplay(*action, mine, *rest) == fowlplay(*action, "MaxScore", *rest)
    assert capsys.readouterr().out == ""
    rest = "Optimal", *SMALL, "--json"
    assert fowlplay("evaluate", own("return 0.5"), *rest) == fowlplay("evaluate", "Random", *rest)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("return 1 / (k - 1)", "failed at line 4: ZeroDivisionError"),
        ("return (", "SyntaxError"),
        ("raise SystemExit", "failed at line 4: SystemExit"),
        ("pass", r'will_draw\(\d+, 0, 1, 0, 1\) returned "None"'),
        ("return '1'", "must return True, False or a chance"),
        ("return 2", "must return True, False or a chance"),
        ("return float('nan')", "must return True, False or a chance"),
    ],
)
def test_a_faulty_own_player_is_told_where_it_failed(fowlplay, own, body, reason):
    with pytest.raises(Refusal, match=reason):
        fowlplay("evaluate", own(body), "Optimal", *SMALL)


def test_the_tables_hold_the_optimal_functions(fowlplay, tmp_path):
    def table(function, *options):
        count = fowlplay("table", function, tmp_path / "out.csv", *TINY, *options, "--json")["rows"]
        rows = rows_of(tmp_path / "out.csv")
        assert len(rows) == count
        return {tuple(int(row.pop(key, 0)) for key in "ijkwc"): tuple(row.values()) for row in rows}

    rules = FowlRules(4, 3, 2)
    values = plain_game.iterate(rules)[0]
    v, q, policy, draws = map(table, ("v", "q", "policy", "draws"))
    assert {state: value for state, (value,) in v.items()} == pytest.approx(values, abs=1e-10)
    assert q.keys() == policy.keys() == {state for state in values if 0 < state[2] < 4 - state[0]}
    for state, (draw, hold) in q.items():
        assert (draw, hold) == pytest.approx(plain_game.action_chances(rules, values, values, state), abs=1e-10)
        assert policy[state] == (draw > hold,) or draw == hold
    assert len(draws) == 4 * 4 * 2 * 4
    for (i, j, _, w, c), (count,) in draws.items():
        assert count == next(k for k in range(1, 9) if policy.get((i, j, k, w, c + k)) != (1,))
    sample = table("q", "--sample", 20, "--seed", 1)
    assert len(sample) == 20
    assert sample.items() < q.items()
    assert table("q", "--sample", 20, "--seed", 1) == sample != table("q", "--sample", 20, "--seed", 2)
    assert table("q", "--sample", 10_000) == q


def test_a_match_in_the_terminal(fowlplay, monkeypatch):
    def played(typed, *options):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return fowlplay("play", "Optimal", "--seed", 1, *options)

    told = played("what\n" + "H\n" * 200)
    assert "Type d, h or q." in told
    assert "You: hold, for a score of 1." in told
    assert told.splitlines()[-1].startswith("You lose")
    assert played("quit\n", "--second").splitlines()[1].startswith("  Optimal: ")
    with pytest.raises(Refusal, match="input ended"):
        played("draw\n")


def test_bots_and_ais_meet_in_tournaments_and_in_the_simulator(fowlplay, command):
    result = command("match", "FowlPlay", "Fowl-Small", "Random", "-n", 40, "--seed", 1, "--json")
    assert result["sets"][0]["players"][0]["wins"] >= 38
    with pytest.raises(Refusal, match="plays only Fowl Play"):
        command("match", "Tic-Tac-Toe", "Optimal", "Random")
    advice = command("analyze", "FowlPlay", "Optimal", "draw", "chicken", "--json")["moves"]
    exact = fowlplay("value", 0, 0, 1, 0, 1, "--json")
    assert {f"q_{each['move']}": each["probabilities"]["win"] for each in advice} == pytest.approx(
        {key: exact[key] for key in ("q_draw", "q_hold")}, abs=1e-12
    )

    command("ai", "create", "Ada")
    lessons.add(Player.named("Ada"), [run(plan("FowlPlay", "Optimal", "Optimal-Easy", matches=100))], seed=1)
    command("ai", "study", "Ada")
    assert fowlplay("simulate", "Ada", "Random", "-n", 200, "--seed", 1, "--json")["mean"] > 0.9
    assert fowlplay("simulate", "MCTS-100", "Random", *SMALL, "-n", 100, "--seed", 1, "--json")["mean"] > 0.55
