"""Counting the results of matches."""

from common.wording import counted


def cut_short_words(name: str, moves: int) -> str:
    return f"{name}'s search was cut short on {counted(moves, 'move')}, as this game is slow to simulate."
