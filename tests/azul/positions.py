"""Positions of Azul for tests: set up by hand, or reached by seeded random play."""

import random

import numpy as np

from curriculum.lab.azul_series import contender
from games import registry
from games.azul import engine, wall
from games.azul.layout import LETTERS, SIDE
from games.kernel import MOVER
from games.position import Position
from players.policies.interface import Viewpoint

WALL_ROWS = ("BYRKW", "WBYRK", "KWBYR", "RKWBY", "YRKWB")


def heap(letters):
    return sum(engine.heap_of(LETTERS.index(letter), 1) for letter in letters)


def side(rows=(), lines=(), floor="", score=0):
    """Wall rows and pattern lines are letters, from the top."""
    return rows, lines, floor, score


def set_up(sources, first=None, second=None, *, centre="", mover=0, marker=engine.NOBODY, bag=None, lid="", number=1):
    state = engine.first_state()
    state[[MOVER, engine.MARKER, engine.DEALT, engine.ROUND, engine.LID]] = mover, marker, 5, number, heap(lid)
    state[engine.SOURCES :][: len(sources)] = [*map(heap, sources)]
    state[engine.SOURCES + 5] = heap(centre)
    for seat, (rows, lines, floor, score) in enumerate((first or side(), second or side())):
        spots = [SIDE * row + WALL_ROWS[row].index(letter) for row, letters in enumerate(rows) for letter in letters]
        state[engine.WALL + seat], state[engine.SCORE + seat] = sum(1 << spot for spot in spots), score
        state[engine.FLOOR + seat], state[engine.DROPPED + seat] = len(floor) + (marker == seat), heap(floor)
        for row, letters in enumerate(lines):
            colour = LETTERS.index(letters[:1])
            state[engine.LINES + seat] = wall.with_line(state[engine.LINES + seat], row, colour, len(letters))
    elsewhere = sum(engine.heap_of(colour, count - 20) for colour, count in enumerate(census(state)))
    state[engine.BAG] = state[engine.BAG] - elsewhere if bag is None else heap(bag)
    return Position(registry.stock_game("Azul"), state, np.empty(0, np.int64)).after([])


def census(state):
    """The tiles of each colour, wherever they are."""
    heaps = [*state[engine.SOURCES :][:6], *state[engine.DROPPED :][:2], state[engine.BAG], state[engine.LID]]
    counts = [sum(int(engine.held(each, colour)) for each in heaps) for colour in range(SIDE)]
    for seat in range(2):
        for row, letters in enumerate(WALL_ROWS):
            lines = int(state[engine.LINES + seat])
            counts[wall.line_colour(lines, row)] += wall.line_tiles(lines, row)
            for column, letter in enumerate(letters):
                counts[LETTERS.index(letter)] += int(state[engine.WALL + seat]) >> SIDE * row + column & 1
    return counts


def played(position, *texts):
    for text in texts:
        position = position.play(text)
    return position


def scores(position):
    return position.state[engine.SCORE :][:2].tolist()


def walk(seed, choose=None):
    """Each position of a match, the last included. Moves are random unless `choose` picks them."""
    chooser, position = random.Random(seed), Position.start(registry.stock_game("Azul"))
    while not position.over:
        yield position
        if position.mover is None:
            move = position.chance_event(chooser.getrandbits(48))
        else:
            move = choose(position) if choose else chooser.choice(position.legal.tolist())
        position = position.after([move])
    yield position


def turns(seed):
    """The positions with a player to move, in a match in which Greedy makes the moves."""
    greedy = contender("Greedy").policy
    return [each for each in walk(seed, lambda at: view(at, greedy).decision(0).move) if each.mover is not None]


def view(position, policy):
    return Viewpoint(position, policy, 0, 0)


def choice(position, name, **options):
    return position.game.move_text(view(position, contender(name, **options).policy).decision(0).move)
