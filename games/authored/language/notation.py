"""Moves as numbers and as text. The numbers are stored, so they depend on nothing but the file's own text.

A chance event is the number that came up. A player's move is FIRST_MOVE plus a digit for each part, the first part's
being the highest. A digit is 0 for a part that is missing, then come the file's words, and then the numbers from 0.
"""

import math
import re
from collections.abc import Sequence

from games import faults
from games.authored.language import limits
from games.authored.language.mistakes import Mistake, Mistaken
from games.authored.language.program import Program
from games.authored.language.reading import LARGEST_PARTS

FIRST_MOVE = 8_192
FAULT_MOVE = FIRST_MOVE - 1  # the one move of a position in which `moves` has a fault; it ends the match
SETUP = FIRST_MOVE - 2  # never played: it stands for `setup` where a state names the move that waits for chance
_ROOM = 2**31 - FIRST_MOVE
Part = int | str


def objection_to_word(word: str) -> str | None:
    """Why a move cannot have this word as a part."""
    if "," in word:
        return 'holds a comma, which separates the parts of a move; yield the parts, as in `yield "take", 2`'
    if re.fullmatch(r"\s*[-+]?\d+(\.\d*)?\s*", word):
        return "looks like a number; yield the number itself, with no quotes"
    if not word or word != word.strip() or not word.isprintable() or len(word) > limits.WORD:
        return f"cannot be typed as a move; use 1 to {limits.WORD} visible characters, with no space at either end"
    if word.lower() in ("offer-draw", faults.MOVE):
        return "has a meaning in every game; choose another"
    return None


class Notation:
    def __init__(self, program: Program) -> None:
        self.words = program.words[: program.move_words]
        self.zero = 1 + len(self.words)  # the digit of the number 0
        count = len(program.parts)
        stated = program.attributes.get(LARGEST_PARTS)
        self.stated = stated is not None
        self.bases = [self.zero + each + 1 for each in stated] if stated else [_root(_ROOM, count)] * count
        if math.prod(self.bases) > _ROOM or min(self.bases) < self.zero:
            words = "these moves cannot be stored in 32 bits; use fewer parts or words, or split a move into two."
            raise Mistaken([Mistake(program.methods["play"].node.lineno, words)])
        self.weights = [math.prod(self.bases[place + 1 :]) for place in range(count)]

    def largest(self, place: int) -> int:
        return self.bases[place] - self.zero - 1

    def digit(self, part: Part) -> int:
        return 1 + self.words.index(part) if isinstance(part, str) else self.zero + part

    def move(self, parts: Sequence[Part]) -> int:
        return FIRST_MOVE + sum(self.digit(part) * weight for part, weight in zip(parts, self.weights, strict=False))

    def parts(self, move: int) -> tuple[Part, ...]:
        if move < FIRST_MOVE:
            return (faults.MOVE if move == FAULT_MOVE else move,)
        digits = ((move - FIRST_MOVE) // weight % base for weight, base in zip(self.weights, self.bases, strict=True))
        return tuple(self.words[digit - 1] if digit < self.zero else digit - self.zero for digit in digits if digit)

    def text(self, move: int) -> str:
        return text_of(self.parts(move))


def text_of(parts: Sequence[Part]) -> str:
    return ",".join(map(str, parts))


def _root(number: int, degree: int) -> int:
    root = round(number ** (1 / degree))
    return root if root**degree <= number else root - 1
