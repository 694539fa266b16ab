"""The game report: how fair, long and deep a game is, from matches that are not recorded."""
