"""Accounts and players; an AI's personality, classifier and scoring. All of it is private."""

__all__: list[str] = []
