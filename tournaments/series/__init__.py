"""The one way to play many matches and to score them. It needs no Django."""
