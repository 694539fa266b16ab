"""Each mistake is refused with its line, and with words that say what to write instead."""

import pytest

import games
from games.authored.language import limits
from games.authored.rules import mistakes_in
from tests.authored.texts import FILES, PLAY_LINE, game_with

DOUBLING = "\n".join(
    ["def f0(n):\n    return n + 1", *(f"def f{n + 1}(n):\n    return f{n}(f{n}(n))" for n in range(30))]
)
IN_PLAY = {
    "open('x')": "`open` is not available",
    "self.total = self.__class__": "two underscores",
    "__import__('os')": "two underscores",
    "eval('1')": "`eval` is not available",
    "import os": "can import only from `games`",
    "self.play(move)": "`play` calls itself",
    "x = [1]": "lists are not available; use a tuple, or a `Numbers` field.",
    "x = {1: 2}": "dictionaries are not available",
    "self.total = 4 / 2": "divide with `//`",
    "self.total = 0.5": "only whole numbers",
    "self.totl = 1": "Did you mean `total`?",
    "self.total = total + 1": "write `self.total`",
    "self.winner = 1": "winner = Numbers(up_to=9)",
    "self.mover = 1": "`self.next = seat`",
    "self.pits = 0": "set one at a time",
    "self.pits.append(1)": "one cell at a time",
    "self.total == 1": "write `=`",
    "self.draw()": "write `self.tie()`",
    "self.roll()": "needs a value for `n`",
    "self.tie": "call it",
    "if self.pits == 0: pass": "add an index",
    "for i in 3: pass": "write `range(n)`",
    "if move = 1: pass": "Python cannot read this line",
    "self.pits[3] = 1": "an index of `self.pits` is 3, but it must be from 0 to 2",
    "self.total = self.pits[move - 1]": "is -1",
    "self.total = (1, 2)[-1]": "is -1",
    "self.pits[0, 1] = 1": "takes 1 index, not 2",
    "self.pits[0] += 3": "`self.pits[0]` would become 12, but it holds numbers from 0 to 9",
    "self.total -= 1": "would become -1",
    "self.total = 1 // move": "divides by 0",
    "self.total = (move + 2) ** 70 % 2": "past 64 bits",
    "self.next = 2": "the seats are 0 to 1",
    "self.win(NOBODY)": "seat -1",
    "self.score(self.total)": "one number for each seat",
    "self.draw(self.pits)": "`self.pits` is empty",
    "self.roll(1001)": "from 1 to 1,000 sides",
    "while self.roll(6): pass": "more than 256 rolls",
    "while True: pass": "this loop does not end",
    "while move == 0:\n    for i in range(99):\n        while i > 0:\n            i -= 1": "this loop does not end",
    "for i in range(2**60): self.total = i % 2": "this loop does not end",
    "self.total = x\nx = 1": "`x` has no value yet",
}
IN_MOVES = {
    "yield '7'": "looks like a number",
    "yield 'a,b'": "holds a comma",
    "yield -1": "is -1, but it must be from 0",
    "yield 1, 2": "this move has 2 parts, but `play` takes 1",
    "yield from (1, 2, 1)": "the move 1 is yielded twice",
    "yield from range(5_000)": "more than 4,096 legal moves",
    "yield self.roll(2)": "cannot call `self.roll`",
    "self.total = 1; yield 0": "cannot change `self.total`",
    "return (1, 2)": "with `yield`, not `return`",
}
CASES = [
    *((game_with(play), PLAY_LINE, words) for play, words in IN_PLAY.items()),
    *((game_with(moves=moves), 10, words) for moves, words in IN_MOVES.items()),
    (game_with("self.total = 1", "if not self.total: yield 0"), 9, 'has no legal move; `yield "pass"`'),
    (game_with(top="import random"), 2, "use `self.roll(6)`"),
    (game_with(top="from games import start"), 2, "cannot be imported"),
    (game_with(top="X = open('x')"), 2, "`open` is not available"),
    (game_with(top="print(1)"), 2, "move this into a method"),
    (game_with(top="X = sum(range(10**15))"), 2, "steps"),
    (game_with(top="X = 9**9**9"), 2, "past 64 bits"),
    (game_with(top="def f(n): return f(n)\nX = f(1)"), 3, "recursion is not available"),
    (game_with(top="def f(n): return g(n)\ndef g(n): return f(n)"), 3, "calls itself, through"),
    (game_with(members="big = Numbers(50, 50, up_to=1)"), 8, "the limit is 2,048"),
    (game_with(members="n = Numbers(3)"), 8, "needs `up_to`"),
    (game_with(members="def __init__(self): pass"), 8, "`setup(self)`"),
    (game_with(members="def setup(self): self.tie()"), 8, "over before its first move"),
    (game_with(members="def picture(self, canvas): canvas.circle(0, 0, 9, 'pink')"), 8, "is no colour"),
    (game_with(members="def picture(self, canvas): canvas.circle(0, 0, self.pits[3])"), 8, "an index"),
    (game_with().replace("players = 2", "players = 5"), 4, "from 2 to 4"),
    (game_with().replace("def play", "def paly"), 3, "needs a method `def play(self, move):`"),
    (game_with().replace("Numbers, ", ""), 6, "`from games import Numbers`"),
    (game_with(top="#" * limits.CHARACTERS), 2, "60,000 characters"),
    (game_with("x = " + "-" * 5_000 + "1"), PLAY_LINE, "nested too deeply"),
    (game_with("t = ()\nwhile self.roll(2) > 1: t += (1,)"), 12, "keeps growing"),
    ("", 1, "the file has no game"),
]


@pytest.mark.parametrize(("text", "line", "words"), CASES, ids=[words for *_, words in CASES])
def test_a_mistake_has_its_line_and_its_remedy(text, line, words):
    [mistake] = mistakes_in(text)
    assert mistake.line == line and words in mistake.words
    assert str(mistake).startswith(f"Line {line}: ")


def test_all_mistakes_of_syntax_come_at_once():
    assert [each.line for each in mistakes_in(game_with("x = [1]\ny = 1 / 2", top="import os"))] == [2, 13, 14]


def test_a_fault_comes_with_the_moves_that_lead_to_it_and_the_board():
    [mistake] = mistakes_in(game_with("self.pits[1] += self.roll(1) + 3", "yield 'add'"))
    assert mistake.moves == ("add", "1") * 3
    assert str(mistake).endswith("lead to it: add 1 add 1 add 1\nThe board at that moment:\ntotal: 0\npits: 0 8 0")


def test_the_work_of_compiling_and_of_trials_is_limited(monkeypatch):
    assert "too much code" in mistakes_in(game_with("self.total = f30(move) % 2", top=DOUBLING))[0].words
    monkeypatch.setattr(limits, "TRIAL_STEPS", 10**6)
    assert "random matches take more" in mistakes_in(game_with("self.total = sum(range(90_000)) % 2"))[0].words


def test_the_limits_leave_room_for_go(monkeypatch):
    monkeypatch.setattr(limits, "TRIAL_STEPS", limits.TRIAL_STEPS // 20)
    assert mistakes_in((FILES / "go.py").read_text()) == []


def test_no_part_of_a_file_is_run(tmp_path, capsys):
    made = tmp_path / "made"
    for top in (f"open({str(made)!r}, 'w')", f"def f(x: open({str(made)!r}, 'w') = 1): pass"):
        (tmp_path / "game.py").write_text(game_with("print('ran')\nself.total = -1", top=top))
        with pytest.raises(games.Refusal, match=r"^Line"):
            games.start(tmp_path / "game.py")
    assert not made.exists() and capsys.readouterr().out == ""
