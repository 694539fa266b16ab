"""Seeded random matches, which find a file's faults before it is saved, and measure what its moves cost."""

import functools
import itertools
from array import array
from typing import NamedTuple

from games.authored import fields, layout
from games.authored.language import limits
from games.authored.language.mistakes import Mistake, Mistaken
from games.authored.language.notation import FAULT_MOVE
from games.authored.translation.machine import Machine, State, zeros

_DRAWN_MATCHES, _DRAWN_POSITIONS = 5, 60  # of the trials, for the file's picture; the second is for each match
_MEASURED_MATCHES, _MEASURED_STEPS = 100, 200_000_000
_WATCHED_TURNS, _WATCHED_STEPS = 2_000, 100_000_000


class Costs(NamedTuple):
    steps: int  # of a move, on average, listing the legal ones included
    long_match: int  # moves; one match in ten is longer


class Seen(NamedTuple):
    moves: frozenset[int]  # all that were legal
    choices: float  # a turn


def _seed(match: int) -> int:
    return match * 0x2545F4914F6CDD1D % 2**64


@functools.lru_cache(maxsize=64)
def try_out(machine: Machine) -> None:
    """Raises `Mistaken` for the fault that the shortest match has."""
    program = machine.program
    if machine.first_state[layout.MOVER] == layout.OVER and not machine.fault(machine.first_state):
        words = "the match is over before its first move; call `win`, `tie` or `score` in `play`, not in `setup`."
        raise Mistaken([Mistake(program.methods["setup"].node.lineno, words)])
    room = zeros(machine.max_legal)
    steps_left = limits.TRIAL_STEPS
    faulty = []
    for match in range(limits.TRIALS):
        state = machine.first_state[:]
        made, steps = machine.play_within(state, room, array("Q", [_seed(match)]), steps_left)
        steps_left -= steps + 50 * made
        if state[layout.ENDING] == layout.FAULT:
            faulty.append((made, match))
            steps_left = min(steps_left, _MEASURED_STEPS)  # a little more, to look for a shorter way to a fault
        if steps_left < 0:
            break
    if faulty:
        raise Mistaken([_replayed_fault(machine, min(faulty)[1])])
    if match < limits.FEWEST_TRIALS:
        words = (
            f"{limits.FEWEST_TRIALS} random matches take more than {limits.TRIAL_STEPS:,} steps; "
            "do less in `moves` and `play`, or set a lower `longest`."
        )
        raise Mistaken([Mistake(program.line, words)])
    if program.picture:
        for match in range(_DRAWN_MATCHES):
            _check_pictures(machine, match)


def _positions(machine: Machine, match: int) -> tuple[list[State], list[int]]:
    """A trial's states, the last included, and its moves."""
    turns = [(state, move) for state, _, move in machine.at_random(_seed(match))]
    last = machine.after(*turns[-1]) if turns else machine.first_state
    return [*(state for state, _ in turns), last], [move for _, move in turns]


def _in_context(machine: Machine, mistake: Mistake, state: State, moves: list[int]) -> Mistake:
    texts = tuple(machine.notation.text(move) for move in moves if move != FAULT_MOVE)
    return mistake._replace(moves=texts, board=fields.text(machine.program, state))


def _replayed_fault(machine: Machine, match: int) -> Mistake:
    state = machine.first_state
    moves = []
    for before, _, move in machine.at_random(_seed(match)):
        state = machine.after(before, move)
        moves.append(move)
    mistake = machine.fault(state)
    assert mistake, "a seed repeats its match"
    return _in_context(machine, mistake, state, moves)


def _check_pictures(machine: Machine, match: int) -> None:
    states, moves = _positions(machine, match)
    for at in sorted({*range(0, len(states), len(states) // _DRAWN_POSITIONS + 1), len(moves)}):
        drawn = machine.shapes(states[at], fields.last_roll(moves[at - 1] if at else None))
        if isinstance(drawn, Mistake):
            raise Mistaken([_in_context(machine, drawn, states[at], moves[:at])])


@functools.lru_cache(maxsize=64)
def costs(machine: Machine) -> Costs:
    """From whole matches, so that slow late moves count."""
    room = zeros(machine.max_legal)
    spent = 0
    lengths: list[int] = []
    while len(lengths) < _MEASURED_MATCHES and spent < _MEASURED_STEPS:
        generator = array("Q", [_seed(len(lengths))])
        made, steps = machine.play_within(machine.first_state[:], room, generator, limits.TRIAL_STEPS // 10)
        lengths.append(max(made, 1))
        spent += steps
    return Costs(spent // sum(lengths) + 1, sorted(lengths)[len(lengths) * 9 // 10])


@functools.lru_cache(maxsize=64)
def seen(machine: Machine) -> Seen:
    """What the first turns of the trials offer."""
    turns = (turn for match in range(limits.TRIALS) for turn in machine.at_random(_seed(match)))
    wanted = min(_WATCHED_TURNS, _WATCHED_STEPS // costs(machine).steps + 1)
    offered = [legal for state, legal, _ in itertools.islice(turns, wanted) if state[layout.MOVER] >= 0]
    moves = frozenset(itertools.chain.from_iterable(offered)) - {FAULT_MOVE}
    return Seen(moves, sum(map(len, offered)) / max(len(offered), 1))


def under_way(machine: Machine) -> tuple[State, int | None]:
    """A position from the middle of a trial, and the move that led to it."""
    state = machine.first_state
    last = None
    wanted = min(costs(machine).long_match // 3, _WATCHED_STEPS // costs(machine).steps)
    for before, _, move in machine.at_random(_seed(1)):
        after = machine.after(before, move)
        if after[layout.MOVER] == layout.OVER or (before[layout.MADE] >= wanted and before[layout.MOVER] >= 0):
            break
        state = after
        last = move
    return state, last
