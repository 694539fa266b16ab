"""A working agent for any game, for a student to begin from."""

import shlex
from typing import NamedTuple

from games.fowl.rules import FowlRules
from games.interface import Rules

FILE_NAME = "agent.py"
_FOR_ANY_GAME = '''from games import Agent


class MyAgent(Agent):
    def choose(self, position, seconds):
        """Return one of position.moves, within so many seconds."""
        moves = position.moves
        self.random.shuffle(moves)
        for move in moves[:50]:
            outcomes = position.play(move).outcomes
            if outcomes and outcomes[position.mover] == "win":
                return move
        return moves[0]
'''
_FOR_FOWL_PLAY = '''from games import FowlPlayPlayer


class MyPlayer(FowlPlayPlayer):
    def will_draw(self, i, j, k, w, c):
        """Return True to draw a card, or False to hold.

        i is your score, j the opponent's, and k the turn total.
        w wolves and c chickens have been drawn since the shuffle.
        """
        return i + k < self.goal and k < 4
'''


class Starter(NamedTuple):
    file_name: str
    source: str
    command: str  # that tries it


def starter_for(rules: Rules, game: str) -> Starter:
    """`game` is what the student types for it: a stock game's name, or that of a rule set's file."""
    source = _FOR_FOWL_PLAY if isinstance(rules, FowlRules) else _FOR_ANY_GAME
    return Starter(FILE_NAME, source, shlex.join(["redscience", "agent", "check", game, FILE_NAME]))
