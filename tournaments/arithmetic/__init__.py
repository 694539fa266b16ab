"""Ratings, favors, flags and the order of play, as plain arithmetic. Nothing here imports Django."""
