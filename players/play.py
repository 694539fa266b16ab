"""The one loop in which bots play each other, at any game. No Python runs until a whole batch is over."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from common.compiled import entry, kernel
from common.randomness import below
from common.stopwatch import nanoseconds
from games.interface import Game
from games.kernel import CHANCE, MOVER, OUTCOMES, OVER, apply, chance, copy_into, legal_moves
from games.minds import Desk, desk_for
from games.outcomes import MAX_PLAYERS
from players.ai import rows
from players.ai.labels import NO_LABEL
from players.ai.policy import CLASSIFIER, INDIFFERENT, Policy
from players.ai.scoring import JUDGEMENT, S_SCORE, best, judge, most_probable
from players.bots.deciding import decide
from players.moves import MOVE


class Hand(NamedTuple):
    """All that decides a match, besides the bots."""

    seating: tuple[int, ...]  # by seat: which bot sits there
    contexts: list[int]  # by seat
    seed: int
    opening_seed: int
    opening: int  # how many moves are played at random first


class Deal(NamedTuple):
    """Hands as arrays, with an entry for each match."""

    seating: np.ndarray
    contexts: np.ndarray
    seeds: np.ndarray  # [match]: the match's own and its opening's
    openings: np.ndarray


class Played(NamedTuple):
    moves: np.ndarray  # of MOVE: the matches one after another
    ends: np.ndarray  # match i has the moves from ends[i] to ends[i + 1]
    outcomes: np.ndarray  # [match, seat]


class _Table(NamedTuple):
    first_state: np.ndarray
    state: np.ndarray
    legal: np.ndarray
    judgements: np.ndarray
    generators: np.ndarray
    timespec: np.ndarray
    scratch: rows.Scratch
    desk: Desk


def play(game: Game, policies: Sequence[Policy], hands: Sequence[Hand], now: int) -> Played:
    """Play a match for each hand. `now` is the time from which Faith counts days, in Unix seconds."""
    count = len(hands)
    deal = Deal(
        seating=np.array([hand.seating for hand in hands], np.int64),
        contexts=np.array([hand.contexts for hand in hands], np.int64),
        seeds=np.array([(hand.seed, hand.opening_seed) for hand in hands], np.uint64),
        openings=np.array([hand.opening for hand in hands], np.int64),
    )
    bots = (*policies, *[Policy()] * (MAX_PLAYERS - len(policies)))  # one length, so that it is compiled once
    table = _Table(
        first_state=game.first_state,
        state=game.first_state.copy(),
        legal=np.empty(game.max_legal, np.int64),
        judgements=np.empty((game.max_legal + 2, JUDGEMENT)),
        generators=np.empty(2, np.uint64),
        timespec=np.zeros(2, np.int64),
        scratch=rows.scratch_for(game),
        desk=desk_for([bot.mind for bot in bots], game.max_legal),
    )
    outcomes = np.empty((count, game.rules.players), np.int64)
    played = Played(np.empty(count * game.max_moves, MOVE), np.zeros(count + 1, np.int64), outcomes)
    play_all(game.tables, bots, deal, now, table, played)
    return played._replace(moves=played.moves[: played.ends[-1]].copy())


def load_engine(game: Game) -> None:
    """Compile the loop for a game, or load it from disk, ahead of the matches that are timed."""
    players = game.rules.players
    play(game, [], [Hand(tuple(range(players)), [0] * players, 0, 0, 0)], 0)


@kernel
def _play_one(tables: Any, bots: Any, deal: Deal, match: int, now: int, table: _Table, moves: np.ndarray) -> int:
    state, opening, made = table.state, deal.openings[match], 0
    copy_into(state, table.first_state)
    copy_into(table.generators, deal.seeds[match])
    started = nanoseconds(table.timespec)
    while state[MOVER] != OVER:
        seat, record = state[MOVER], moves[made]
        generator = table.generators[1:] if opening > 0 else table.generators[:1]
        record.label, record.s_score = NO_LABEL, 0.0
        if seat == CHANCE:
            move = chance(tables, state, generator)
        else:
            count = legal_moves(tables, state, table.legal)
            kind = bots[deal.seating[match, seat]].kind if opening <= 0 else INDIFFERENT
            if kind == INDIFFERENT:
                chosen = below(generator, count)
            elif kind == CLASSIFIER:
                policy, context = bots[deal.seating[match, seat]], deal.contexts[match, seat]
                judge(tables, state, table.legal[:count], policy, context, now, table.scratch, table.judgements)
                chosen = best(table.judgements[:count], generator)
                record.label = most_probable(table.judgements[chosen])
                record.s_score = table.judgements[chosen, S_SCORE]
            else:
                mind = bots[deal.seating[match, seat]].mind
                chosen = decide(tables, state, table.legal[:count], kind, mind, table.desk, generator)
            move, opening = table.legal[chosen], opening - 1
        apply(tables, state, move)
        ended = nanoseconds(table.timespec)
        record.move, record.seat, record.seconds = move, seat, max(ended - started, 0) / 1e9
        started, made = ended, made + 1
    return made


@entry
def play_all(tables: Any, bots: Any, deal: Deal, now: int, table: _Table, played: Played) -> None:
    for match in range(len(deal.openings)):
        start = played.ends[match]
        played.ends[match + 1] = start + _play_one(tables, bots, deal, match, now, table, played.moves[start:])
        for seat in range(played.outcomes.shape[1]):
            played.outcomes[match, seat] = table.state[OUTCOMES + seat]
