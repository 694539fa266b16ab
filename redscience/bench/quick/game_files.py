"""Games from Python files: the wait for a first move; and their rules and speed, against OpenSpiel's C++"""

import random
import time
from collections.abc import Callable, Iterator
from typing import Any

import games
from games import registry
from games.authored.family import STOCK
from redscience.bench import openspiel
from redscience.bench.figures import Figure, peer

COMPARED = 200  # random matches of each game
TIMED = ("Kalah", "Checkers", "Ultimate-TTT")
Actions = Callable[[Any, list[int]], list[int]]  # OpenSpiel's, from its state and the numbers in our move


def _named(state: Any, text: str) -> list[int]:
    return [action for action in state.legal_actions() if state.action_to_string(action) == text]


def _kalah(state: Any, move: list[int]) -> list[int]:
    return [move[0] + 1 + 7 * state.current_player()]


def _checkers(state: Any, move: list[int]) -> list[int]:
    return _named(state, "".join(f"{'abcdefgh'[column]}{8 - row}" for row, column in (move[:2], move[2:])))


def _ultimate(state: Any, move: list[int]) -> list[int]:
    """There, a free choice of board is an action of its own."""
    chooses = state.action_to_string(state.legal_actions()[0]).startswith("Choose")
    return [*move[:1]] * chooses + [3 * move[1] + move[2]]


def _dots(state: Any, move: list[int]) -> list[int]:
    is_down, row, column = move
    return [12 + 4 * row + column if is_down else 3 * row + column]


def _pig(state: Any, move: list[int]) -> list[int]:
    return [move[0] - state.is_chance_node()]


PEERS: dict[str, tuple[str, Actions]] = {
    "Kalah": ("mancala", _kalah),
    "Checkers": ("checkers", _checkers),
    "Ultimate-TTT": ("ultimate_tic_tac_toe", _ultimate),
    "Dots-and-Boxes": ("dots_and_boxes(num_rows=3,num_cols=3)", _dots),
    "Pig": ("pig", _pig),
}
_WORDS = {"across": 0, "down": 1, "roll": 0, "hold": 1}


def measure() -> Iterator[Figure]:
    games.start("Connect4").play("4")  # the engine is loaded, as in a server
    for name, record in STOCK.items():
        started = time.perf_counter()
        rules = registry.read_rules("python", {"source": record["source"] + "# so that no cache has it"})
        rules.try_out()
        position = games.Position.start(registry.load(rules))
        position.play(position.moves[0])
        yield Figure(f"{name}, from its text to a move", time.perf_counter() - started, "s", target=2, at_most=True)
    pyspiel = peer("pyspiel")
    for name, (theirs, actions) in PEERS.items():
        other = pyspiel.load_game(theirs)
        alike = sum(_agrees(games.start(name), other, actions, random.Random(seed)) for seed in range(COMPARED))
        yield Figure(name, alike, f"random matches of {COMPARED} that agree with {theirs}", target=COMPARED)
    for name in TIMED:
        yield from openspiel.speeds(name, PEERS[name][0])


def _agrees(position: "games.Position", other: Any, actions: Actions, dice: random.Random) -> bool:
    """On each mover, each set of legal moves, and the outcomes."""
    state = other.new_initial_state()
    while not position.outcomes:
        if state.is_terminal() or max(state.current_player(), -1) != (-1 if position.mover is None else position.mover):
            return False
        numbers = {move: [int(_WORDS.get(part, part)) for part in move.split(",")] for move in position.moves}
        ours = {move: actions(state, parts) for move, parts in numbers.items()}
        if sorted(ours.values()) != _sequences(state, len(ours[position.moves[0]])):
            return False
        move = dice.choice(position.moves)
        position = position.play(move)
        for action in ours[move]:
            state.apply_action(action)
    return state.is_terminal() and position.outcomes == [
        ("lose", "draw", "win")[int(each) + 1] for each in state.returns()
    ]


def _sequences(state: Any, length: int) -> list[list[int]]:
    if length <= 1:
        return [[action] for action in sorted(state.legal_actions())]
    return [[action, *rest] for action in state.legal_actions() for rest in _sequences(state.child(action), length - 1)]
