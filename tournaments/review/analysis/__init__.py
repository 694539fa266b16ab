"""Judging the moves of a match. It needs no Django."""
