"""An agent behind the policy interface."""

import base64
import binascii
import contextlib
import shlex
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from common.errors import Refusal
from common.names import quoted
from games.interface import Game
from games.line.connectx import is_connectx
from games.position import Position
from players.agents.boxes import Code
from players.agents.pool import POOL
from players.agents.process import bank_for
from players.policies.forfeits import ILLEGAL, MOVE_TIME, TIME, Forfeit
from players.policies.interface import Judgement, Policy, Session, Terms, Viewpoint

_LONGEST_TRAIL = 400  # characters of moves in a forfeit's reason


@dataclass(frozen=True, eq=False)
class AgentPolicy(Policy):
    """Making one starts nothing: its process starts when it is first asked to move."""

    code: Code
    game: Game
    keep_log: Callable[[str], None]
    forgets_luck: bool = False  # whether a new process plays a match whose chance events the old one has seen

    def session(self, terms: Terms) -> "AgentSession":
        return AgentSession(self, terms)

    def decision(self, seen: Viewpoint, number: int) -> Judgement:
        return Judgement(self.move_at(seen.position, number, MOVE_TIME))

    def move_at(self, asked: Position, seed: int, seconds: float, rehearse: bool = False) -> int:
        """One move outside any match, by a new instance. To rehearse is to ask it each of its earlier turns first."""
        position = Position.start(self.game)
        moves = []
        movers = []
        with contextlib.suppress(Refusal):
            for text in asked.history:
                movers.append(position.mover)
                moves.append(position.read(text))
                position = position.after(moves[-1:])
        if position != asked or position.mover is None:
            raise Refusal("An agent can be asked only about a position that has been reached by moves.")
        with self._begun(Terms(seed, position.mover, 0, seconds)) as session:
            for at, mover in enumerate(movers if rehearse else ()):
                if mover == position.mover:
                    session.ask(Position.start(self.game).after(moves[:at]), moves[:at])
            return session.ask(position, moves)

    def check(self) -> None:
        with self._begun(Terms(0, 0, 0, MOVE_TIME)):
            pass

    @contextlib.contextmanager
    def surveying(self, seconds: float) -> Iterator[Callable[[bytes], bytes] | None]:
        with self._begun(Terms(0, 0, 0, MOVE_TIME)) as session:
            process = session.kept.process
            spent = time.monotonic()

            def ask(question: bytes) -> bytes:
                if time.monotonic() - spent > 4 * seconds:
                    raise process.forfeit(TIME, "It was too slow for its exact chance to be worked out.")
                request = {"type": "survey", "question": base64.b64encode(question).decode()}
                try:
                    return base64.b64decode(str(process.ask(request, seconds, "for its exact chance").get("answer")))
                except (binascii.Error, UnicodeError):
                    return b""

            yield ask if process.surveyable else None

    @contextlib.contextmanager
    def _begun(self, terms: Terms) -> Iterator["AgentSession"]:
        session = self.session(terms)
        try:
            session.begin()
            yield session
        finally:
            session.leave(over=True)


class AgentSession(Session):
    """A match that was cut goes on in the process that was kept for it.

    Where there is none, as after a worker's death, a new instance is first asked its earlier turns again, so that a
    deterministic agent remembers what it did. One that now answers otherwise just begins at the present position.
    A Kaggle agent counts on seeing each of its turns, so it is also asked those that a random opening took from it.
    """

    def __init__(self, policy: AgentPolicy, terms: Terms) -> None:
        self.policy = policy
        self.terms = terms
        rules = policy.game.rules
        key = policy.code.key, rules
        record = {"family": rules.family, "rules": rules.record()}
        self.kept = POOL.take(key, terms) or POOL.new(key, policy.code, record)
        self._moves: list[int] = []
        self._missed: list[int] | None = None  # the places of its earlier turns that it has yet to be asked
        self._opening: set[int] = set()  # the places of the moves that were made at random

    def begin(self) -> None:
        """Its seed tells it nothing of the match's own, from which chance is drawn."""
        kept, terms = self.kept, self.terms
        if self.policy.forgets_luck and terms.seed in kept.luck:
            kept.process.end()
            kept.luck.clear()
        kept.match = terms
        kept.moves = []
        kept.sent = 0
        bank = bank_for(terms.move_time) if is_connectx(self.policy.game.rules) else 0
        kept.process.begin(terms.seat, terms.agent_seed, terms.move_time, bank)

    def catch_up(self, moves: np.ndarray) -> bool:
        kept = self.kept
        self._moves = moves["move"].tolist()
        if self._missed is None:
            going_on = kept.match == self.terms and kept.moves == self._moves[: len(kept.moves)]
            if not (going_on and kept.process.is_running):
                self.begin()
            chosen = np.flatnonzero(moves["seat"] >= 0)
            self._opening = set(chosen[: self.terms.opening].tolist())
            if not kept.process.is_episodic:
                chosen = chosen[self.terms.opening :]
            self._missed = chosen[(moves["seat"][chosen] == self.terms.seat) & (chosen >= len(kept.moves))].tolist()
        if self.policy.forgets_luck and (moves["seat"] < 0).any():
            kept.luck.add(self.terms.seed)
        if not self._missed:
            return True
        at = self._missed.pop(0)
        with contextlib.suppress(Forfeit):  # it was in time and legal when it counted
            answer = self.ask(Position.start(self.policy.game).after(self._moves[:at]), self._moves[:at])
            if answer == self._moves[at] or at in self._opening:
                kept.moves = self._moves[: at + 1]
                return False
        self._missed = []
        self.begin()
        kept.moves = self._moves
        return True

    def decision(self, seen: Viewpoint, number: int) -> Judgement:
        return Judgement(self.ask(seen.position, self._moves))

    def ask(self, position: Position, moves: list[int]) -> int:
        """Its move in the position that these moves lead to. A forfeit tells them, so that it can be tried again."""
        try:
            return self._ask(position, moves)
        except Forfeit as lost:
            trail = shlex.join(position.texts(moves))
            again = f"To try it again: redscience agent check GAME FILE --after {trail}"
            self.kept.process.note(f"{position!r}\n{again}")
            if not moves:
                where = "It was the first move."
            elif len(trail) > _LONGEST_TRAIL:
                where = f"Its log lists the {len(moves):,} moves before it."
            else:
                where = f"The moves before it: {trail}."
            raise Forfeit(lost.cause, f"{lost.reason} {where}", lost.detail) from None

    def _ask(self, position: Position, moves: list[int]) -> int:
        kept, seconds = self.kept, self.terms.move_time
        request = {"type": "move", "played": position.texts(moves[kept.sent :]), "seconds": seconds}
        legal = position.moves  # which also lets the answer be looked up, rather than parsed
        if self.policy.code.command:
            request |= {"history": position.texts(moves), "moves": legal, "view": position.view}
        text = kept.process.ask_for_move(request, seconds)
        if not isinstance(text, str):
            raise kept.process.forfeit(ILLEGAL, 'Its answer had no "move" as text.')
        try:
            move = position.read(text[:100])
        except Refusal as refusal:
            raise kept.process.forfeit(
                ILLEGAL, f"It played {quoted(text[:20])}, which is illegal.", str(refusal)
            ) from None
        kept.moves = [*moves, move]
        kept.sent = len(moves)
        return move

    def leave(self, over: bool) -> None:
        if over or not self.kept.process.is_running:
            self.kept.match = None
        printed = self.kept.process.take_log()
        POOL.keep(self.kept)
        if printed:
            self.policy.keep_log(printed)
