"""Lessons, studying, forks and learning curves. All of it is private."""

__all__: list[str] = []
