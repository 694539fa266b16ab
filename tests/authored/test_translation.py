"""The translation means what Python means."""

import itertools
import subprocess
import sys
from array import array
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import games
from common.compiled.randomness import below
from games import kernel
from games.authored import layout
from games.authored.family import STOCK
from games.authored.language import limits
from games.authored.rules import mistakes_in
from games.authored.translation.machine import machine_of, zeros
from games.playouts import play_at_random
from tests.authored import fuzzing
from tests.authored.programs import Writer, compare
from tests.authored.texts import FILES, game_with, start

EDGES = (limits.SMALLEST, -(2**32), -7, -2, -1, 0, 1, 2, 7, 62, 63, 64, 2**32, limits.LARGEST)


@pytest.mark.parametrize("seeds", [range(10), pytest.param(range(10, 50), marks=pytest.mark.slow)])
def test_random_programs_agree_with_python_on_every_state_and_every_fault(seeds):
    states, faults = zip(*(compare(Writer(seed).program()) for seed in seeds), strict=True)
    assert sum(states) > 25 * len(seeds)
    assert len(set().union(*faults)) >= 2


@pytest.mark.parametrize("source", [*STOCK, "go.py", "market.py", "noughts.py"])
def test_whole_games_agree_with_python(source):
    text = STOCK[source]["source"] if source in STOCK else (FILES / source).read_text().replace("= 400", "= 20")
    states, faults = compare(text, matches=2)
    assert states > 10 and not faults


@pytest.mark.parametrize("operator", ["+", "-", "*", "//", "%", "**", "<<", ">>", "&", "|", "^"])
def test_each_operator_at_the_edges_of_64_bits(operator):
    play = f"found = EDGES[move // 14] {operator} EDGES[move % 14]\nself.high = (found >> 32) + 2**31\n"
    members = "high = Numbers(up_to=2**32); low = Numbers(up_to=2**32)"
    machine = machine_of(
        game_with(play + "self.low = found % 2**32", "yield from range(196)", f"EDGES = {EDGES}", members)
    )
    for move, (a, b) in zip(machine.legal(machine.first_state), itertools.product(EDGES, repeat=2), strict=True):
        after = machine.after(machine.first_state, move)
        huge = b > 64 and ((operator == "**" and abs(a) > 1) or (operator == "<<" and a))
        undefined = (b == 0 and operator in ("//", "%")) or (b < 0 and operator in ("**", "<<", ">>"))
        expected = None if huge or undefined else eval(f"a {operator} b")
        if expected is None or not limits.SMALLEST <= expected <= limits.LARGEST:
            assert machine.fault(after), (a, b)
        else:
            assert (after[-2] - 2**31 << 32) + after[-1] == expected, (a, b)


@pytest.mark.parametrize(
    "play",
    [
        "self.total = sum(a * b for a, b in ((1, 2), (3, 4)) for _ in range(a))",
        "x = 5\nself.total = sum(x for x in range(x)) + x",
        "self.total = (n := self.total + 3) * n % 100",
        "a, (b, c) = 1, (2, self.mover)\na, b = b, a\nself.total = a * 100 + b * 10 + c",
        "for i in range(9):\n    if i == self.total:\n        break\nelse:\n    i = 50\nself.total = i + 4",
        "while self.total < 9:\n    self.total += 2\nelse:\n    self.total += 1",
        "row = self.pits if self.mover else (7, 8)\nself.total = row[1] + len(row)",
        "self.total = min((3, 1), (2, 9), (2, self.mover))[1] + max(self.pits) + (1, 4, 9).index(9)",
        "self.total = ((1, 2) * 2 + (self.mover,))[::2][2] + sum(self.pits, 5)",
        "found = None\nfor i in reversed(range(1, 9, 3)):\n    found = found or (i, 1)\nself.total = found[0]",
        "self.total = (True + True) * (not 0) + (3 in range(1, 9, 2)) + ('a' != 1) + (() == ())",
        "self.total = max(*(1, self.mover), 0) + sum(i * n for i, n in enumerate((n for n in (4, 5)), start=2))",
        "self.win(0)\nself.score((3, 3))\nself.pits[0] = 1",
        "self.score((self.roll(3), 2))\nself.next = self.mover",
    ],
)
def test_less_common_python(play):
    states, faults = compare(game_with(play), matches=3)
    assert states > 3 and not faults


def test_constants_are_worked_out_as_python_would():
    top = """def odd(n):
    while n % 2 == 0:
        n //= 2
    return n
A, B = 12, -5
A += 1
ALL = tuple((a, odd(a + 3)) for a in range(A) if a % 3 and a not in (4, 5))[1:] + ((B // 2, B % 3),)
SPAN = range(1, len(ALL), 2)"""
    play = "self.total = sum(a + b for a, b in ALL) + sum(SPAN) + max(SPAN)"
    assert compare(game_with(play, top=top), matches=1) == (5, set())


def test_a_file_too_large_to_optimise_agrees_too(monkeypatch):
    monkeypatch.setattr("games.authored.translation.machine._LARGE", 0)
    assert compare(STOCK["Kalah"]["source"], matches=2)[0] > 40


def test_an_authors_own_names_win():
    members = "board = Owners(2)\nlargest_parts = Numbers(up_to=1)\ndef picture(self, n):\n    return n + 1\n"
    text = game_with("self.total = self.picture(self.draw())", members=members + "def draw(self):\n    return 6")
    assert not mistakes_in(text)
    assert start(text).play("0").view["total"] == 7


def test_chance_events_have_exact_probabilities_and_leave_the_table_as_it_was():
    play = "self.pits[0] = 1\nself.pits[2] = 3\nself.total = self.draw(self.pits) + 10 * self.roll(2)"
    position = start(game_with(play)).play("0")
    assert (position.mover, position.chances) == (None, {"0": 0.25, "2": 0.75})
    assert position.view == {"total": 0, "pits": [0, 0, 0]}
    position = position.play("2")
    assert position.chances == {"1": 0.5, "2": 0.5}
    assert position.play("2").view == {"total": 22, "pits": [1, 0, 2]}
    assert position.play("2").history == ["0", "2", "2"]


def test_a_playout_is_the_match_that_the_engine_would_play_move_by_move():
    game = games.start(FILES / "market.py").game
    for seed in range(20):
        quick, slow, room = game.first_state.copy(), game.first_state.copy(), np.empty(game.max_legal, np.int64)
        state = game.machine.first_state[:]
        game.machine.play_within(state, zeros(game.max_legal), array("Q", [seed]), 10**9)
        quick[:], generator = state, np.array([seed], np.uint64)
        while slow[kernel.MOVER] != kernel.OVER:
            position = games.Position(game, slow, room[:0]).after([])
            with np.errstate(over="ignore"):
                by_chance = position.mover is None
                move = (
                    kernel.draw_event(game.referee, slow, generator)
                    if by_chance
                    else position.legal[below(generator, len(position.legal))]
                )
            slow = position.after([move]).state
        assert np.array_equal(quick, slow)
    assert (layout.MOVER, layout.OUTCOMES, layout.TURN) == (kernel.MOVER, kernel.OUTCOMES, kernel.HEADER)
    assert (layout.CHANCE, layout.OVER) == (kernel.CHANCE, kernel.OVER)


def test_threads_share_the_machine_code():
    game = games.start(FILES / "market.py").game
    with ThreadPoolExecutor(4) as pool:
        together = [*pool.map(lambda seed: play_at_random(game, 5_000, seed), range(4))]
    assert together == [play_at_random(game, 5_000, seed) for seed in range(4)]


def test_slow_moves_that_no_trial_met_count_against_a_search():
    play = "self.total = self.total + 1 if move else 0\nif self.total >= 30:\n"
    play += "    self.total = 30 + sum(n % 7 for n in range(50_000)) % 2"
    text = game_with(play, "yield 1\nif self.total < 30:\n    yield 0").replace("longest = 4", "longest = 40")
    position = start(text)
    game = position.game
    assert play_at_random(game, 1, 0)[0] == 40
    for _ in range(30):
        position = position.play("1")
    assert play_at_random(game, 1, 0, position.state)[0] * game.rules.move_work > 10 * 50_000 // 10


def test_damaged_files_give_a_game_or_a_refusal(monkeypatch):
    monkeypatch.setattr(limits, "TRIALS", 30)
    assert 0 < sum(fuzzing.check(fuzzing.damaged(seed)) for seed in range(40)) < 20


def test_debugging_prints_and_raises_from_the_files_own_line(tmp_path, capsys):
    assert games.debug(FILES / "market.py", "0 1 3 take,1", seed=1).history[:4] == ["0", "1", "3", "take,1"]
    assert capsys.readouterr().out.startswith("2 plays take at 1.0\n")
    (tmp_path / "wrong.py").write_text(game_with("self.total = (1, 2)[move - 1]"))
    with pytest.raises(IndexError, match="count from 0") as raised:
        games.debug(tmp_path / "wrong.py")
    assert [entry.lineno + 1 for entry in raised.traceback if entry.path == tmp_path / "wrong.py"] == [13]
    with pytest.raises(games.Refusal, match="cannot come next"):
        games.debug(tmp_path / "wrong.py", "5")


def test_a_game_files_imports_are_light():
    code = "from games import GameRules; import sys; print({'numba', 'numpy', 'llvmlite', 'django'} & {*sys.modules})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
