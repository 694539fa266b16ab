"""Fowl Play's moves. These numbers are stored."""

HOLD, DRAW, CHICKEN, WOLF = range(4)
MOVE_TEXTS = ("hold", "draw", "chicken", "wolf")
