"""The built-in bots: those that play any game, and the list of all. No Django."""
