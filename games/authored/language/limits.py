"""The limits of a game file. docs/game-files.md states them."""

CHARACTERS = 60_000
NESTING = 120  # of the syntax tree
CELLS = 2_048  # numbers in all fields
AXES = 4
LONGEST, USUAL_LONGEST = 10_000, 1_000
LEGAL_MOVES = 4_096
PARTS = 8  # of a move
WORD = 40  # characters
SIDES = 1_000
EVENTS_A_MOVE, EVENTS_A_MATCH = 256, 50_000
STEPS = 50_000_000  # for one call of `setup`, `moves`, `play` or `picture`; a step is about one name or operator
CONSTANT_STEPS = 500_000  # to work out all constants, and to count their items
TUPLE = 128  # items in a tuple that is made during a match
INSTRUCTIONS = 60_000  # in the translation of one method, with all that it calls
TRANSLATING = 600_000  # instructions in all attempts at one
SHAPES = 4_000
ACTIONS = 200_000  # in PettingZoo's list
TRIALS, TRIAL_STEPS = 1_000, 10_000_000_000
FEWEST_TRIALS = 20  # that must be over within those steps
SMALLEST, LARGEST = -(2**63), 2**63 - 1
