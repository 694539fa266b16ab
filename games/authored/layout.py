"""A state of a game from a file: the header of `games.kernel`, these numbers, the fields, and then what chance needs.

The count of moves keeps a state from ever coming twice in a match.
"""

from games.outcomes import MAX_PLAYERS

MOVER, OUTCOMES = 0, 1  # as in `games.kernel`, which is too slow to import for checking a file
CHANCE, OVER = -1, -2
TURN = OUTCOMES + MAX_PLAYERS  # the seat whose move it is, or was last, even while chance is next
MADE = TURN + 1  # the players' moves so far
ENDING = MADE + 1  # one of the endings below
DETAILS = ENDING + 1  # the scores of a match that ended by them; or a fault's site and value
FIELDS = DETAILS + MAX_PLAYERS

GOING_ON, DECLARED, SCORED, TOO_LONG, FAULT = range(5)

# After the fields, in a game with chance. While a move waits for chance, the fields are as they were before it.
DRAWN = 0  # the chance events of the match so far
WAITING = 1  # the move
KNOWN = 2  # how many of its events have come
CHOICES = 3  # the sides of the die, or the cells of the deck
FROM_DECK = 4  # 1 for a deck, whose counts at that moment follow the events
EVENTS = 5  # 16 bits each
