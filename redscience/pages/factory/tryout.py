"""Trying a game that has not been saved, as the first player against a quick search. Nothing is stored."""

import functools
import time
from dataclasses import dataclass
from typing import Any

from common.errors import Refusal
from common.seeds import chosen_seed
from games import faults, registry
from games.interface import Game, Rules
from games.position import Position
from players.policies import catalogue
from players.policies.bots import TreeSearchPolicy
from players.policies.interface import Viewpoint
from players.policies.searches import mcts, rave
from tournaments.playground.match import whole_move

QUICK_SIMULATIONS = 100  # of plain MCTS, at a game that is tiny or slow
WORK = catalogue.SEARCH_WORK // 3  # a request may hold six replies: two pieces from each of three opponents
SECONDS = 3  # of processor time for a request, as a game's file may give one seat thousands of moves in a row


@dataclass(frozen=True)
class Tryout:
    position: Position
    made: list[int]
    replies: list[int]  # since the person's move
    pick: str  # half a move
    told: list[tuple[int | None, str]]  # this request's moves, each with its seat; None for chance
    paused: bool  # time ran out before the person's next turn

    @property
    def texts(self) -> list[str]:
        return self.position.texts(self.made)

    @property
    def moves(self) -> str:
        return " ".join(self.texts)

    @property
    def forced(self) -> str | None:
        return self.position.moves[0] if len(self.position.legal) == 1 else None

    @property
    def seats(self) -> list[str]:
        game = self.position.game
        return [game.seat_name(seat) for seat in range(game.rules.players)]

    @property
    def status(self) -> str:
        if self.position.mover is not None:
            return f"{self.seats[self.position.mover].capitalize()} to move"
        if not (outcomes := self.position.outcomes):
            return "Chance is next"
        winners = [seat for seat, outcome in zip(self.seats, outcomes, strict=True) if outcome == "win"]
        return f"{' and '.join(winners).capitalize()} won" if winners else "A draw"

    @property
    def story(self) -> list[str]:
        """A line for each run of one seat's moves, with what chance brought in brackets."""
        lines: list[str] = []
        last = None
        for seat, text in self.told:
            if seat is None:
                lines[-1:] = [f"{lines[-1] if lines else 'Chance:'} ({text})"]
            elif seat == last:
                lines[-1] += f" · {text}"
            else:
                lines.append(f"{self.seats[seat].capitalize()}: {text}")
                last = seat
        return lines

    def board(self, look: str, last_move: int | None = None) -> Any:
        position = self.position
        offered = [] if self.paused else position.legal.tolist()
        return position.game.board(position.state, last_move, dict.fromkeys(offered), look or self.pick)


@functools.lru_cache(maxsize=8)
def engine(rules: Rules) -> Game:
    """Build a draft's engine, in a cache of its own so that drafts do not push out the games being played."""
    return registry.build(rules)


def _opponent(game: Game) -> TreeSearchPolicy:
    if catalogue.search_for(game.rules) == catalogue.RAVE:
        return TreeSearchPolicy(rave.search_for, catalogue.YARDSTICK_SIMULATIONS, WORK)
    return TreeSearchPolicy(mcts.search_for, QUICK_SIMULATIONS, WORK)


def play(game: Game, earlier: list[str], pick: str, all_sides: bool = False) -> Tryout:
    """Replay the earlier moves as far as they are legal; then make the picked one, if it is whole, and the replies."""
    policy = _opponent(game)
    deadline = time.thread_time() + SECONDS
    position, made = _replayed(game, earlier, deadline)
    own_seats = range(game.rules.players if all_sides else 1)
    told: list[tuple[int | None, str]] = []
    if position.mover in own_seats and (move := whole_move(position, pick)) is not None:
        told.append((position.mover, game.move_text(move)))
        position = position.after([move])
        made = [*made, move]
        pick = ""
    replies: list[int] = []
    while not (position.over or position.mover in own_seats or position.fault):  # they make even a forced move
        if replies and time.thread_time() > deadline:
            return Tryout(position, made + replies, replies, "", told, paused=True)
        if position.mover is None:
            move = position.chance_event(chosen_seed())
        else:
            move = Viewpoint(position, policy, 0, 0).decision(chosen_seed()).move
        told.append((position.mover, game.move_text(move)))
        replies.append(move)
        position = position.after([move])
    if fault := position.fault:
        raise faults.Fault(fault, game.rules)
    return Tryout(position, made + replies, replies, pick, told, paused=False)


def _replayed(game: Game, texts: list[str], deadline: float) -> tuple[Position, list[int]]:
    position = Position.start(game)
    made = []
    for text in texts[: game.max_moves]:
        if time.thread_time() > deadline:
            raise Refusal("This try has grown too slow to go on with. Start again, or save the game and play it.")
        if (move := whole_move(position, text)) is None:
            break
        position = position.after([move])
        made.append(move)
    return position, made
