"""Matches with people in them. Bots reply within the request, so they never wait behind a tournament."""
