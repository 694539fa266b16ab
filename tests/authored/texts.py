"""Game files for tests."""

import textwrap
from pathlib import Path

FILES = Path(__file__).with_name("files")
PLAY_LINE = 13  # the first line of `play` in `game_with`
# A random match hardly ever counts to 30, but one that always says "on" does.
LATE_FAULT = '''"""Count on, or start again."""
from games import GameRules, Numbers
class Late(GameRules):
    players = 2
    longest = 60
    count = Numbers(up_to=29)
    def moves(self):
        yield "on"
        yield "again"
    def play(self, move):
        self.count = self.count + 1 if move == "on" else 0
'''
LATE_IN_MOVES = LATE_FAULT.replace("up_to=29", "up_to=40").replace(
    'yield "again"', 'yield ("again",)[self.count // 30]'
)


def game_with(play="pass", moves="yield 0", top="", members=""):
    """`top` is line 2, `members` line 8 and `moves` line 10, if each is one line."""
    return "\n".join(
        [
            "from games import NOBODY, GameRules, Numbers, Owners",
            top,
            "class Test(GameRules):",
            "    players = 2",
            "    longest = 4",
            "    total = Numbers(up_to=1_000)",
            "    pits = Numbers(3, up_to=9)",
            textwrap.indent(members, " " * 4),
            "    def moves(self):",
            textwrap.indent(moves, " " * 8),
            "",
            "    def play(self, move):",
            textwrap.indent(play, " " * 8),
            "",
        ]
    )


def start(text):
    import games

    return games.start({"family": "python", "rules": {"source": text}})
