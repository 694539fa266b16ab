"""Matches, tournaments, ratings, favoritism, leaderboards and the playground. All of it is private."""

__all__: list[str] = []
