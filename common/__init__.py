"""What knows nothing of games: jobs, compiled helpers, names, charts and CSV. All of it is private."""

__all__: list[str] = []
