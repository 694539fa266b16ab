"""Fowl Play's moves. These numbers are stored, and compiled into kernels (see common.compiled)."""

HOLD, DRAW, CHICKEN, WOLF = range(4)
MOVE_TEXTS = ("hold", "draw", "chicken", "wolf")
