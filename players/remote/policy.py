"""A remote player behind the policy interface. It never waits: with no answer yet, its match is parked."""

import functools
import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from common.errors import Refusal
from common.names import quoted
from games.interface import Game
from games.position import Position
from players.policies.forfeits import ILLEGAL, Forfeit
from players.policies.interface import Judgement, NotYet, Policy, Session, Terms, Viewpoint
from players.remote.desk import Desk
from players.remote.models import Connection


@dataclass(frozen=True, eq=False)
class RemotePolicy(Policy):
    connection: Connection
    game_name: str
    game: Game
    move_time: float | None = None  # if it is not to be that of the series

    is_remote = True

    def unhurried(self) -> "RemotePolicy":
        return RemotePolicy(self.connection, self.game_name, self.game, self.connection.move_time)

    def session(self, terms: Terms) -> "RemoteSession":
        return RemoteSession(self, terms)

    def decision(self, seen: Viewpoint, number: int) -> Judgement:
        return self._outside_a_match(seen, number).decision(seen, number)

    def announce(self, seen: Viewpoint, number: int) -> None:
        self._outside_a_match(seen, number).ask(seen.position)

    def _outside_a_match(self, seen: Viewpoint, number: int) -> "RemoteSession":
        assert seen.position.mover is not None
        return RemoteSession(self, Terms(number, seen.position.mover, 0, self.connection.move_time))

    @functools.cached_property
    def about_the_game(self) -> dict[str, Any]:
        rules = self.game.rules
        record = {"family": rules.family, "rules": rules.record()}
        return {"game_name": self.game_name, "game": record, "rules": " ".join(rules.words())}


class RemoteSession(Session):
    """It keeps nothing between slices. A turn is found again by its match and its moves."""

    def __init__(self, policy: RemotePolicy, terms: Terms) -> None:
        self._policy = policy
        self._terms = terms
        self._desk = Desk.current()
        self._moves: np.ndarray | None = None  # None outside a match
        self._match = self._digest(repr((policy.connection.pk, policy.game_name, terms)).encode())

    def catch_up(self, moves: np.ndarray) -> bool:
        self._moves = moves
        return True

    def decision(self, seen: Viewpoint, number: int) -> Judgement:
        answer = self._desk.take(self._policy.connection, self._key(seen.position))
        if answer is None:
            self.ask(seen.position)
            raise NotYet
        if answer.move is None:
            raise Forfeit(answer.cause, answer.reason)
        try:
            return Judgement(seen.position.read(answer.move), seconds=answer.seconds)
        except Refusal:
            raise Forfeit(ILLEGAL, f"It played {quoted(answer.move[:20])}, which is illegal.") from None

    def ask(self, position: Position) -> None:
        seconds = self._policy.move_time or self._terms.move_time
        question = functools.partial(self._question, position, seconds)
        self._desk.ask(self._policy.connection, self._key(position), seconds, question)

    def _question(self, position: Position, seconds: float) -> dict[str, Any]:
        terms = self._terms
        history = position.history
        opening = len(history)
        own_moves = []
        if self._moves is not None:
            seats = self._moves["seat"].tolist()
            chosen = [place for place, seat in enumerate(seats) if seat >= 0]
            own_moves = [place for place in chosen if seats[place] == terms.seat]
            opening = chosen[terms.opening - 1] + 1 if terms.opening else 0
        return self._policy.about_the_game | {
            "match": self._match,
            "seat": terms.seat,
            "seed": terms.agent_seed,
            "seconds": seconds,
            "board": repr(position),
            "view": position.view,
            "moves": position.moves,
            "history": history,
            "own_moves": own_moves,
            "opening": opening,
        }

    def _key(self, position: Position) -> str:
        moves = repr(position.history).encode() if self._moves is None else self._moves["move"].tobytes()
        return self._digest(self._match.encode() + moves)

    def _digest(self, data: bytes) -> str:
        """It is keyed, so that a match's name tells nothing of its seed."""
        return hashlib.blake2b(data, key=self._desk.secret, digest_size=16).hexdigest()
