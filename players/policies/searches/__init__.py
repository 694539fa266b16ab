"""The searches that serve any game, compiled."""
