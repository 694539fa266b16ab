from hypothesis import reject
from hypothesis import strategies as st

from common.errors import Refusal
from games.geometry.spaces import Grid
from games.line import layout
from games.line.reading import read_rules


@st.composite
def line_rules(draw, tiny=False):
    """Small rule sets that use every field; or tiny ones for two, whose pieces stay put."""
    board = draw(st.sampled_from(layout.BOARDS))
    sides = draw(st.tuples(st.integers(1, 5), st.integers(1, 4), st.integers(1, 3)).filter(lambda s: max(s) > 1))
    players = draw(st.integers(2, 2 if tiny else 4))
    sides = draw(st.sampled_from([(3, 2, 1), (6, 1, 1), (3, 1, 2), (2, 1, 3)])) if tiny else sides
    colours = draw(st.sampled_from(("assigned", *layout.COLOURS)))
    count = {"assigned": players, "shared": 1, "chosen": draw(st.integers(2, 4))}[colours]
    stalemate = draw(st.sampled_from(layout.STALEMATES if colours == "assigned" else layout.STALEMATES[:3]))
    grid = Grid(sides, board == "stacks")
    names = [grid.name(space) for space in range(grid.spaces)]
    locked = draw(st.lists(st.sampled_from(names), max_size=grid.spaces // 5, unique=True))
    ground = names[: grid.floor] if grid.stacks else names
    placed = draw(st.dictionaries(st.sampled_from(ground), st.sampled_from(layout.COLOUR_NAMES[:count]), max_size=2))
    lines = st.integers(2, max(sides))
    record = {
        "board": board,
        "sides": list(sides),
        "players": players,
        "colours": colours,
        "reserve": draw(st.none() | st.lists(st.integers(0, 5), min_size=count, max_size=count)),
        "placed": {name: colour for name, colour in placed.items() if name not in locked},
        "locked": locked,
        "line": draw(lines | st.none() if "row" in stalemate else lines),
        "line_outcome": draw(st.sampled_from(layout.LINE_OUTCOMES)),
        "diagonals": draw(st.booleans()),
        "movement": draw(st.sampled_from(layout.MOVEMENTS[: 1 if tiny else None])),
        "pieces_a_turn": draw(st.integers(1, 2)),
        "stalemate": stalemate,
    }
    try:
        return read_rules(record)
    except Refusal:
        reject()
