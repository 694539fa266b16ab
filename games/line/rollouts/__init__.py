"""Playing a line game to its end, more quickly than by listing the legal moves for each move."""
