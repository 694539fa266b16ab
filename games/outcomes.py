"""How a match ends for a seat. These numbers are stored."""

LOSE, DRAW, WIN = 0, 1, 2
OUTCOME_NAMES = ("lose", "draw", "win")
MAX_PLAYERS = 4
