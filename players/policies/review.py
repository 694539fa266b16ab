"""An AI reviews a match that it has just played, and remembers what it finds of each position.

One match is lost among all that its weights sum up. So it searches each position again, from the end backwards, and
keeps the chances of the moves that it looked into; its weights learn those too. The result of the match counts, most
for the last moves, but never against a proof. So a bad teacher misleads it about little but the lines that they play.
"""

from collections.abc import Sequence

import numpy as np

from games.position import Position
from players.ai import examples, labels, rows
from players.ai.training import Training
from players.policies.ai import AiPolicy
from players.policies.interface import Viewpoint
from players.policies.searches import lookahead

MATCHES, MOVES, POSITIONS = 5, 40, 1_000  # the last matches and moves that are reviewed, and the lookahead
WORK = 1_000_000_000  # for all of them together, in the units of `Rules.move_work`
LAST_SHARE, FADING = 0.5, 0.85  # how much the result counts for the last move, and for each before it
NOVICE_MOVES, MOST_TIMES = 5_000, 16  # one that has studied less than this learns what it finds several times over


def review(training: Training, matches: Sequence[examples.Studied], seed: int) -> None:
    choices = [_choices(training, match)[-MOVES:] for match in matches[-MATCHES:]]
    work = WORK // max(sum(map(len, choices)), 1)
    found = []
    for match, own in zip(matches[-MATCHES:], choices, strict=True):
        for back, (position, seat, move) in enumerate(reversed(own)):
            result = np.array([match.labels[seat] in labels.WINS, match.labels[seat] in labels.LOSSES], float)
            found.append(_review_move(training, position, move, result, LAST_SHARE * FADING**back, work))
    if found:
        states, moves, chances = map(np.concatenate, zip(*found, strict=True))
        times = min(max(NOVICE_MOVES // training.moves_studied, 1), MOST_TIMES)
        again = np.tile(np.arange(len(moves)), times)
        training.learn_chances(rows.Moves(states[again], moves[again], np.zeros_like(again)), chances[again], seed)


def _choices(training: Training, match: examples.Studied) -> list[tuple[Position, int, int]]:
    position = Position.start(training.game)
    found = []
    for move in match.moves.tolist():
        if (seat := position.mover) is not None and match.labels[seat] != labels.NO_LABEL and len(position.legal) > 1:
            found.append((position, seat, move))
        position = position.after([move])
    return found


def _review_move(
    training: Training, position: Position, move: int, result: np.ndarray, share: float, work: int
) -> tuple[np.ndarray, ...]:
    """Returns the states, the moves and the chances that it has noted."""
    # Its personality has no part in learning, so a fork with another one may copy what it found.
    policy = AiPolicy(training.scorer()._replace(offense=0.5, tactical=1.0, faith=1.0), POSITIONS, work=work)
    legal = position.legal
    ai = Viewpoint(position, policy, 0, 0).consult(0, advising=True).data
    edges = ai.graph.edges[: len(legal)]
    played = legal == move
    chances = ai.judgements[: len(legal), [labels.WIN, labels.LOSE]]
    [edge] = edges[played]
    if edge["child"] < 0 or ai.graph.nodes[edge["child"]]["status"] != lookahead.PROVED:
        # It starts halfway from what it believed, so that losing the same way again adds up.
        believed = (chances[played] + (edge["win"], edge["lose"])) / 2
        chances[played] = believed + share * (result - believed)
    kept = played | (edges["visits"] > 0)
    moves = rows.Moves(np.tile(position.state, (kept.sum(), 1)), legal[kept], np.zeros(kept.sum(), np.int64))
    training.note_review(examples.features(training.game, moves).keys, chances[kept])
    return moves.states, moves.moves, chances[kept]
