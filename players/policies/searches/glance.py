"""A glance one reply ahead: which moves win at once, and which lose at once."""

import numpy as np

from common.compiled import Wholes, entry
from games.kernel import MOVER, NO_MOVE, OUTCOMES, OVER, copy_into
from games.outcomes import LOSE, WIN
from games.position import Position
from players.policies.searches.alertness import Alertness, alertness_for, winning_move

QUIET, WINS, LOSES, LETS_WIN = range(4)  # the last lets the next mover win, at the mover's expense
WORK = 20_000_000  # in the units of `Rules.move_work`; where the replies would take more, they are left unseen


def outlooks(position: Position) -> dict[int, int]:
    """By legal move. A rare way for the next mover to win may be overlooked."""
    legal = position.legal.copy()
    found = np.empty_like(legal)
    replies = len(legal) * position.game.rules.alert_work <= WORK
    look_ahead(alertness_for(position.game), position.state.copy(), legal, replies, found)
    return dict(zip(legal.tolist(), found.tolist(), strict=True))


@entry
def look_ahead(alert: Alertness, state: Wholes, moves: Wholes, replies: bool, found: Wholes) -> None:
    seat = state[MOVER]
    child = alert.memory.child
    for i in range(len(moves)):
        copy_into(child, state)
        alert.referee.apply(child, moves[i])
        found[i] = QUIET
        if child[MOVER] == OVER:
            if child[OUTCOMES + seat] == WIN:
                found[i] = WINS
            elif child[OUTCOMES + seat] == LOSE:
                found[i] = LOSES
        elif replies and child[MOVER] >= 0 and child[MOVER] != seat:
            reply = winning_move(alert, child)
            if reply != NO_MOVE:
                alert.referee.apply(child, reply)
                if child[MOVER] == OVER and child[OUTCOMES + seat] == LOSE:
                    found[i] = LETS_WIN
