"""An AI tunes its own sliders: the algorithm's on its curriculum, and its personality at a game."""
