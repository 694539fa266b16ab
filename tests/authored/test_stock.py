"""The stock files against known counts and solutions. `bench --only game-files` also plays them beside OpenSpiel."""

import functools
import hashlib
from collections import Counter

import numpy as np
import pytest

import games
from games.authored import layout
from games.authored.family import STOCK
from games.authored.translation.machine import machine_of

COUNTS = {
    "Kalah": [6, 35, 185, 942, 4690, 23233, 114430],
    "Checkers": [7, 49, 302, 1469, 7361, 36768, 179740, 845931],
    "Ultimate-TTT": [81, 720, 6336, 55080, 473256],
}


def _counts(name, depth):
    machine, by_turns = machine_of(STOCK[name]["source"]), name == "Checkers"
    level, found = Counter({machine.first_state.tobytes(): 1}), []
    for _ in range(depth):
        waiting, level = [*level.items()], Counter()
        for packed, ways in waiting:
            state = machine.first_state[:0]
            state.frombytes(packed)
            for move in machine.legal(state):
                child = machine.after(state, move)
                if by_turns and child[layout.MOVER] == state[layout.MOVER]:
                    waiting.append((child.tobytes(), ways))
                else:
                    level[child.tobytes()] += ways
        found.append(level.total())
    return found


@pytest.mark.parametrize("name", COUNTS)
@pytest.mark.parametrize("short_by", [2, pytest.param(0, marks=pytest.mark.slow)])
def test_the_counts_of_legal_sequences(name, short_by):
    expected = COUNTS[name][: len(COUNTS[name]) - short_by]
    assert _counts(name, len(expected)) == expected


@pytest.mark.parametrize(("size", "margin"), [("2, 2", 2), pytest.param("2, 3", -2, marks=pytest.mark.slow)])
def test_best_play_at_small_dots_and_boxes(size, margin):
    machine, known = machine_of(STOCK["Dots-and-Boxes"]["source"].replace("= 3, 3", f"= {size}")), {}
    lines = slice(layout.FIELDS, layout.FIELDS + machine.program.fields["sides"].offset)

    def still_to_gain(state):
        """For the mover. It depends on the lines alone. The last two cells are the seats' boxes."""
        key = state[lines].tobytes()
        if key not in known:
            gains = []
            for move in machine.legal(state):
                child = machine.after(state, move)
                closed = child[-2] + child[-1] - state[-2] - state[-1]
                gains.append(closed + still_to_gain(child) if closed else -still_to_gain(child))
            known[key] = max(gains, default=0)
        return known[key]

    assert still_to_gain(machine.first_state) == margin


@pytest.mark.slow
def test_with_best_play_the_first_player_wins_pig_53_06_percent():
    """Value iteration over what the machine code does from each position, with the first seat to move."""
    machine = machine_of(STOCK["Pig"]["source"])
    roll, hold = machine.legal(machine.first_state)
    positions = [(own, other, total) for own in range(100) for other in range(100) for total in range(106 - own)]
    places = {position: place for place, position in enumerate(positions)}
    won = 2 * len(positions)

    def place_of(state):
        """In an array of the chances of winning, then those of losing, and then 1."""
        first, second, total = state[layout.FIELDS :][:3]
        if state[layout.MOVER] == layout.OVER:
            return won
        return places[second, first, total] + len(positions) if state[layout.MOVER] else places[first, second, total]

    after = np.zeros((len(positions), 7), int)
    for place, position in enumerate(positions):
        state = machine.first_state[:]
        state[layout.FIELDS], state[layout.FIELDS + 1], state[layout.FIELDS + 2] = position
        after[place] = place_of(machine.after(state, hold))
        if position[0] + position[2] < 100:
            rolling = machine.after(state, roll)
            after[place, 1:] = [place_of(machine.after(rolling, face)) for face in range(1, 7)]
    chances, (own, other, total) = np.ones(won + 1), np.array(positions).T
    for points in range(198, -1, -1):  # banked points never fall
        level = np.flatnonzero(own + other == points)
        following, may_hold = after[level].T.copy(), total[level] > 0  # to hold nothing never helps
        for _ in range(170):
            found = chances[following]
            chances[level] = best = np.maximum(found[0] * may_hold, found[1:].mean(axis=0))
            chances[level + len(positions)] = 1 - best
    assert round(100 * chances[0], 2) == 53.06


def test_stock_files_and_their_stored_moves_never_change():
    """An edited file is a new game, so a site would get a second one, and the first would lose its familiar name."""
    texts = "".join(record["source"] for record in STOCK.values())
    assert hashlib.sha256(texts.encode()).hexdigest()[:12] == "69641712224d"
    assert [games.start(name).legal[-1] for name in STOCK] == [8198, 59963100, 16654356, 3342848, 8194]


def test_positions_are_equal_whatever_their_count_of_moves():
    first = games.start("Pig")
    again = functools.reduce(games.Position.play, ["hold", "roll", "1"], first)
    assert again == first and not np.array_equal(again.state, first.state)


@pytest.mark.parametrize(("name", "most"), [("Kalah", 6), ("Pig", 2), ("Ultimate-TTT", 90), ("Checkers", 8**4)])
def test_the_list_of_actions_comes_from_the_file(name, most):
    assert len(games.start(name).game.possible_moves()) <= most
