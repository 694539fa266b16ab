"""Play that takes a win and blocks a loss, at any game. It tries each move wherever the family has no shortcut."""

from typing import NamedTuple

import numpy as np

from common.compiled import inlined, kernel
from common.compiled.randomness import below
from games.interface import Game
from games.kernel import CHANCE, MOVER, NO_MOVE, OUTCOMES, OVER, Referee, copy_into
from games.outcomes import LOSE, MAX_PLAYERS, WIN
from games.search import TRY_EACH, AlertMemory, Shortcuts

_LOSING, _QUIET, _UNCLEAR = range(3)  # what a move comes to; after a quiet one, the next mover has no winning move


class Alertness(NamedTuple):
    referee: Referee
    shortcuts: Shortcuts
    memory: AlertMemory


def alertness_for(game: Game) -> Alertness:
    sizes = len(game.first_state), len(game.first_state), game.max_legal, game.alert_scratch, game.max_moves, 1
    return Alertness(game.referee, game.shortcuts, AlertMemory(*(np.empty(size, np.int64) for size in sizes)))


@kernel
def winning_move(alert: Alertness, state: np.ndarray) -> int:
    """A move that ends the match with a win for the mover, or NO_MOVE."""
    move = alert.shortcuts.winning_move(state, alert.memory)
    if move != TRY_EACH:
        return move
    trial, replies = alert.memory.trial, alert.memory.replies
    for i in range(alert.referee.legal_moves(state, replies)):
        copy_into(trial, state)
        alert.referee.apply(trial, replies[i])
        if trial[MOVER] == OVER and trial[OUTCOMES + state[MOVER]] == WIN:
            return replies[i]
    return NO_MOVE


@inlined
def _outlook(alert: Alertness, state: np.ndarray, move: int) -> int:
    """Once the budget is spent it looks no more, so that a slow game cannot hold a search for long."""
    if alert.memory.looks[0] < 0:
        return _UNCLEAR
    alert.memory.looks[0] -= 1
    seat = state[MOVER]
    child = alert.memory.child
    copy_into(child, state)
    alert.referee.apply(child, move)
    if child[MOVER] >= 0 and child[MOVER] != seat:
        reply = winning_move(alert, child)
        if reply == NO_MOVE:
            return _QUIET
        alert.referee.apply(child, reply)
    if child[MOVER] == OVER and child[OUTCOMES + seat] == LOSE:
        return _LOSING
    return _UNCLEAR


@kernel
def alert_moves(alert: Alertness, state: np.ndarray, moves: np.ndarray) -> int:
    """Write the legal moves that a search need try, and return how many. None that it leaves out is better."""
    count = alert.shortcuts.alert_moves(state, moves, alert.memory)
    if count:
        return count
    moves[0] = winning_move(alert, state)
    if moves[0] != NO_MOVE:
        return 1
    count = alert.referee.legal_moves(state, moves)
    kept = 0
    for i in range(count):
        if _outlook(alert, state, moves[i]) != _LOSING:
            moves[kept] = moves[i]
            kept += 1
    return kept if kept else count


@inlined
def _safe_move(alert: Alertness, state: np.ndarray, moves: np.ndarray, generator: np.ndarray) -> tuple[int, int]:
    """A random move that does not lose at once, if there is one; and its outlook."""
    move = NO_MOVE
    outlook = _UNCLEAR
    for untried in range(alert.referee.legal_moves(state, moves), 0, -1):
        place = below(generator, untried)
        move = moves[place]
        moves[place] = moves[untried - 1]
        outlook = _outlook(alert, state, move)
        if outlook != _LOSING:
            break
    return move, outlook


@kernel
def play_out(alert: Alertness, state: np.ndarray, moves: np.ndarray, generator: np.ndarray) -> int:
    """Play to the end, at random among the alert moves. List them in `memory.played`, and return how many."""
    referee, memory = alert.referee, alert.memory
    made = alert.shortcuts.play_alertly(state, moves, memory, generator)
    outlook = _UNCLEAR
    while state[MOVER] != OVER:
        if state[MOVER] == CHANCE:
            referee.apply(state, referee.chance(state, generator))
            continue
        move = NO_MOVE
        if outlook != _QUIET and memory.looks[0] >= 0:
            move = winning_move(alert, state)
            memory.looks[0] -= 1
        if move == NO_MOVE:
            move, outlook = _safe_move(alert, state, moves, generator)
        if made < len(memory.played):
            memory.played[made] = move * MAX_PLAYERS + state[MOVER]
            made += 1
        referee.apply(state, move)
    return made
