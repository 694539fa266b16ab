"""What is behind `redscience.load`, `bot` and `play`. It needs no Django, no database and no server."""
