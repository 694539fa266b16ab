"""Making a game: design a rule set in the factory's form or write one in the editor, try it, and save it."""
