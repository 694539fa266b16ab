"""A position of a game from a file, for people and for programs."""
