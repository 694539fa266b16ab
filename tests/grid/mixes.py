"""Random mixes of parts."""

import random

from hypothesis import assume
from hypothesis import strategies as st

from common.errors import Refusal
from games import registry
from games.grid import layout, stock
from games.grid.reading import read_rules

SIDES = [(3, 3), (4, 3), (4, 4), (5, 4), (2, 6), (6, 1), (5, 5), (8, 8), (9, 8), (20, 4), (7, 19)]  # up to three words


def record(seed):
    """Mostly parts that belong together, and now and then one that does not."""
    chance = random.Random(seed)
    (columns, rows), action, goal = (chance.choice(each) for each in (SIDES, layout.ACTIONS, layout.GOALS))

    def if_so(applies):
        return applies != (chance.random() < 0.03)

    def ways(applies):
        return chance.sample([*layout.WAYS], chance.choice([1, 1, 2, 3])) if if_so(applies) else []

    capture = chance.choice(layout.CAPTURES if if_so(action == "step") else ["none", "flip"])
    spaces = [f"{x + 1},{y + 1}" for x in range(columns) for y in range(rows)]
    scattered = {name: chance.choice(layout.COLOUR_NAMES) for name in chance.sample(spaces, len(spaces) // 3)}
    line_ups = [scattered, stock.home_rows(columns, rows, 1), stock.four_in_the_middle(columns, rows)]
    placed = chance.choice([*line_ups, stock.chequered(columns, rows) if action == "step" else {}])
    return {
        "board": chance.choice(layout.BOARDS),
        "sides": [columns, rows],
        "placed": placed,
        "locked": [name for name in chance.sample(spaces, chance.choice([0, 0, 1, 3])) if name not in placed],
        "action": action,
        "steps": ways(action == "step" and (capture != "cover" or chance.random() < 0.7)),
        "capture": capture,
        "capture_steps": ways(capture == "cover"),
        "must_capture": if_so(capture != "none") and chance.random() < 0.4,
        "goal": goal,
        "line": chance.randint(2, 5) if if_so(goal == "line") else None,
        "swap": chance.random() < 0.3,
    }


records = st.integers(0, 2**32).map(record)


@st.composite
def games(draw):
    try:
        return registry.build(read_rules(draw(records)))
    except Refusal:
        assume(False)


def game_of(record):
    return registry.load(read_rules(record))


def random_match(position, seed):
    """Its positions, each with the move that was made from it. Half of the chances to swap are taken."""
    chance = random.Random(seed)
    while not position.over:
        text = "swap" if "swap" in position.moves and seed % 2 else chance.choice(position.moves)
        yield position, position.read(text)
        position = position.play(text)
