"""Matches with people in them. Bots reply within the request, so they never wait behind a tournament."""

from tournaments.playground.seating import begin
from tournaments.playground.table import Stale, Table

__all__ = ["Stale", "Table", "begin"]
