"""What an AI sees of a game from a file. It comes from the declared fields, and knows no game."""
