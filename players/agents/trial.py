"""Try a hand-in as a contest would, and store nothing: find its agents, load each, and play it against Random."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from common.errors import Refusal
from common.seeds import derive
from games.interface import Game
from games.outcomes import DRAW, LOSE, WIN
from games.position import Position
from players.agents import bundles, finding
from players.agents.boxes import Code
from players.agents.finding import Found
from players.agents.policy import AgentPolicy
from players.policies.forfeits import CAUSES, Forfeit, kind_of
from players.policies.interface import Policy, RandomPolicy
from players.policies.moves import unpack
from players.policies.runner import MatchSetup, Result, play_for

MATCHES_A_SEAT = 3
OPENING = 2
ENOUGH_SECONDS = 30  # once it has had every seat, no match is begun after this
_SEED = 0  # the same file always meets the same moves


class Report(NamedTuple):
    name: str
    bytes: int
    problem: str | None  # why it does not load
    wins: int
    draws: int
    losses: int
    forfeits: dict[str, int]  # by cause
    reasons: list[str]  # one of each kind of forfeit
    seconds_a_move: float | None
    move: str | None  # if it was asked for only one
    log: str

    @property
    def passed(self) -> bool:
        return not (self.problem or self.reasons)


def reports(path: str, game: Game, move_time: float, home: Path, after: Sequence[str] | None) -> Iterator[Report]:
    """One for each agent at FILE or FILE:Class. Given the moves `after` which to move, it plays no match."""
    position = None if after is None else _position_after(game, after)
    for found in _agents_at(path):
        yield _Trial(found, game, move_time, home).report(position)


def _agents_at(text: str) -> list[Found]:
    path, class_name = bundles.split_class(text)
    if not class_name:
        return finding.agents_at(Path(path))
    bundle = bundles.from_path(path, class_name)
    return [Found(f"{Path(path).name}:{class_name}", bundle, sum(map(len, bundles.files_of(bundle).values())))]


def _position_after(game: Game, moves: Sequence[str]) -> Position:
    position = Position.start(game)
    for number, move in enumerate(moves, 1):
        try:
            position = position.play(move)
        except Refusal as refusal:
            raise Refusal(f"Move {number} cannot be played. {refusal}") from None
    if position.mover is None:
        raise Refusal("Nobody is to move after those moves.")
    return position


class _Trial:
    def __init__(self, found: Found, game: Game, move_time: float, home: Path) -> None:
        bundle = found.bundle
        code = Code(bundle.digest, bundle.entry, bundle.command, False, True, lambda: bundle.files, home, is_entry=True)
        self._found = found
        self._move_time = move_time
        self._printed: list[str] = []
        self._policy = AgentPolicy(code, game, self._printed.append)
        self._outcomes: Counter[int] = Counter()
        self._causes = dict.fromkeys(CAUSES, 0)
        self._reasons: dict[str, str] = {}
        self._seconds: list[float] = []

    def report(self, position: Position | None) -> Report:
        problem = move = None
        try:
            self._policy.check()
        except Forfeit as forfeit:
            problem = str(forfeit)
        else:
            if position:
                move = self._move_at(position)
            else:
                self._play()
        return Report(
            name=self._found.name,
            bytes=self._found.size,
            problem=problem,
            wins=self._outcomes[WIN],
            draws=self._outcomes[DRAW],
            losses=self._outcomes[LOSE],
            forfeits=self._causes,
            reasons=[*self._reasons.values()],
            seconds_a_move=sum(self._seconds) / len(self._seconds) if self._seconds else None,
            move=move,
            log="".join(self._printed),
        )

    def _move_at(self, position: Position) -> str | None:
        try:
            return position.texts([self._policy.move_at(position, _SEED, self._move_time, rehearse=True)])[0]
        except Forfeit as forfeit:
            self._note(forfeit.cause, forfeit.reason)
            return None

    def _play(self) -> None:
        game = self._policy.game
        started = time.monotonic()
        seats = game.rules.players
        policies: list[Policy] = [self._policy, RandomPolicy()]
        for number in range(MATCHES_A_SEAT * seats):
            if number >= seats and time.monotonic() - started > ENOUGH_SECONDS:
                return
            seat = number % seats
            seating = tuple(0 if each == seat else 1 for each in range(seats))
            setup = MatchSetup(
                seating, [0] * seats, derive(_SEED, "match", number), derive(_SEED, "opening", number), OPENING
            )
            [result] = play_for(float("inf"), game, policies, [setup], 0, self._move_time)
            assert isinstance(result, Result)
            self._outcomes[result.outcomes[seat]] += 1
            moves = unpack(result.moves)
            chosen = moves[moves["seat"] >= 0][OPENING:]
            self._seconds += chosen["seconds"][chosen["seat"] == seat].tolist()
            if result.forfeit:
                self._note(result.forfeit.cause, result.forfeit.reason)

    def _note(self, cause: str, reason: str) -> None:
        self._causes[cause] += 1
        self._reasons.setdefault(kind_of(reason), reason)
