"""Damaged game files, each of which must give a game or a refusal with its line, quickly.

`python -m tests.authored.fuzzing FIRST LAST` tries the texts of those seeds, for a longer run than the tests'.
"""

import keyword
import random
import re
import sys
import time
import traceback

from games.authored.family import STOCK
from games.authored.language import limits
from games.authored.language.program import ACTIONS, BUILT_IN, IMPORTABLE
from games.authored.rules import mistakes_in, read_rules
from games.authored.showing import board
from tests.authored.programs import EXTREMES, Writer

SOURCES = [record["source"] for record in STOCK.values()]
WORDS = (*keyword.kwlist, *BUILT_IN, *ACTIONS, *IMPORTABLE, "self", "canvas", "__class__", "players", "play", "games")
VALUES = (
    *EXTREMES,
    *("()", "(1, (2,))", '"a,b"', '"7"', '""', "None", "self", "self.moves", "self.moves()", "range(9**9)", "1.5"),
    *("(x for x in ())", "(1,) * 9**9", "9**9**9", "[]", "(y := 2)", "*(1, 2)", "max()", "zip((1,))", "canvas", "0"),
)
NOISE = (
    "\0",
    "\ud800",
    "\x0c",
    "\\",
    "\t",
    "é",
    "'''",
    "(" * 300,
    "-" * 3_000,
    "+1" * 5_000,
    ".a" * 3_000,
    *"()[]:,.=@*",
)


def damaged(seed):
    dice = random.Random(seed)
    text = dice.choice(SOURCES) if seed % 3 else Writer(seed).program()
    for _ in range(dice.choice((1, 1, 1, 2, 4))):
        lines, tokens = text.split("\n"), re.findall(r"\w+|\W", text)
        line, kind = dice.randrange(len(lines)), dice.randrange(8)
        names = [at for at, token in enumerate(tokens) if token.isidentifier() or token.isdigit()] or [0]
        if kind < 2:
            lines[line : line + kind] = [dice.choice(lines)] * dice.randrange(2)
            text = "\n".join(lines)
            continue
        if kind == 2:
            tokens.insert(dice.randrange(len(tokens)), dice.choice(NOISE))
        else:
            tokens[dice.choice(names)] = dice.choice(
                {3: WORDS, 4: VALUES, 5: VALUES}.get(kind) or [tokens[dice.choice(names)]]
            )
        text = "".join(tokens)
    return text


def check(text):
    """Returns whether it is a game."""
    mistakes = mistakes_in(text)
    for mistake in mistakes:
        assert 1 <= mistake.line <= text.count("\n") + 2 and mistake.words, mistake
    if not mistakes:
        rules = read_rules({"source": text})
        assert rules.summary() and rules.words() and board.picture(rules.machine)
    return not mistakes


if __name__ == "__main__":
    limits.TRIALS = 50
    games, slowest = 0, (0.0, 0)
    for number in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        started = time.process_time()
        try:
            games += check(damaged(number))
        except Exception:
            print(f"Seed {number}:\n{traceback.format_exc(-3)}")
        slowest = max(slowest, (time.process_time() - started, number))
    print(f"{games:,} were games. The slowest took {slowest[0]:.1f} s, with seed {slowest[1]}.")
