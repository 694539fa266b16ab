"""Set a policy an exam, and mark it. A move is a mistake if another has a higher value. It needs no Django."""

import math
import random
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from common.errors import Refusal
from common.names import quoted
from common.seeds import derive
from curriculum.evaluation.exam_files import Question
from games.interface import Game
from players.policies.forfeits import Forfeit

if TYPE_CHECKING:
    from games.position import Position
    from players.policies.interface import Policy

SOLVED_POSITIONS, SOLVED_MATCHES = 500, 2_000  # an exam that needs no file has at most one position from each match
ANNOUNCED = 63  # questions that a remote player gets with the one that is waited for
STAGES = ("beginning", "middle", "end")
_DIGITS = 6  # of a value; Perfect tells quick wins from slow ones only beyond these


@dataclass
class Marks:
    """Those of the questions that have been asked so far. `vars` gives them as JSON."""

    groups: list[list[Any]] = field(default_factory=list)  # each one's name, positions and mistakes
    seconds: float = 0.0
    mistakes: list[list[Any]] = field(default_factory=list)  # the question; the move, or None; why it forfeited
    cut_short: int = 0  # moves whose search ran out of its budget of work

    @property
    def positions(self) -> int:
        return sum(positions for _, positions, _ in self.groups)

    @property
    def forfeits(self) -> int:
        return sum(move is None for _, move, _ in self.mistakes)

    def add(self, group: str, positions: int, mistakes: int) -> None:
        row = next((row for row in self.groups if row[0] == group), None)
        if row is None:
            self.groups.append(row := [group, 0, 0])
        row[1:] = row[1] + positions, row[2] + mistakes

    def described(self) -> dict[str, Any]:
        return {
            "positions": self.positions,
            "mistakes": len(self.mistakes) / self.positions,
            "by_group": {group: mistakes / positions for group, positions, mistakes in self.groups},
            "seconds_a_move": self.seconds / self.positions,
            "forfeits": self.forfeits,
            "cut_short": self.cut_short,
        }


def combined(parts: Iterable[Marks]) -> Marks:
    whole = Marks()
    for part in parts:
        whole.seconds += part.seconds
        whole.mistakes += part.mistakes
        whole.cut_short += part.cut_short
        for row in part.groups:
            whole.add(*row)
    return whole


def posed(game: Game, question: Question) -> tuple["Position", dict[int, float]]:
    """A question's position, and the value of each legal move. A refusal says what is wrong with it."""
    from games.position import Position  # these load the engine, which showing marks does not need
    from games.records.replay import play_numbered

    position = Position.start(game)
    values = {}
    try:
        for number, text in enumerate(question.moves, 1):
            position = play_numbered(position, number, text)
        if position.mover is None:
            raise Refusal(f"{'The match is over' if position.over else 'Chance comes next'}, so nobody has a move.")
        for text, value in question.values.items():
            values[_valued_move(position, text)] = round(value, _DIGITS)
        for move in position.legal.tolist():
            if move not in values:
                raise Refusal(f"The legal move {quoted(game.move_text(move))} has no value.")
    except Refusal as refusal:
        raise Refusal(f"Line {question.line}: {refusal}") from None
    return position, values


def _valued_move(position: "Position", text: str) -> int:
    try:
        return position.read(text)
    except Refusal as refusal:
        raise Refusal(f"{quoted(text)} has a value, but is not legal. {refusal}") from None


def mark(
    game: Game,
    policy: "Policy",
    questions: Sequence[Question],
    seed: int = 0,
    now: int = 0,
    marks: Marks | None = None,
    seconds: float = math.inf,
) -> Marks:
    """Ask the questions that `marks` does not cover yet, until the time is up, and at least one.

    The policy has no impulses, and sees every flag as Random. `now` is the time from which Faith counts days.
    If it answers `NotYet`, that is raised, and `marks` has the questions before.
    """
    from players.policies.interface import NotYet, Viewpoint
    from players.policies.runner import load_engine

    marks = marks or Marks()
    load_engine(game, [policy])
    with suppress(Forfeit):  # the questions will show it
        policy.check()  # an agent's start is no part of its first move
    deadline = time.monotonic() + seconds
    for question in questions[marks.positions :]:
        position, values = posed(game, question)
        viewpoint = Viewpoint(position, policy, 0, now)
        number = _number(seed, marks.positions)
        started = time.perf_counter()
        try:
            decision = viewpoint.decision(number)
            move = decision.move
            forfeit = None
            marks.cut_short += decision.cut_short
            took = decision.seconds
        except Forfeit as lost:
            move = None
            forfeit = lost.reason
            took = None
        except NotYet:
            _announce(game, policy, questions, marks.positions + 1, seed, now)
            raise
        marks.seconds += time.perf_counter() - started if took is None else took
        if wrong := move is None or values[move] < max(values.values()):
            marks.mistakes.append([question, None if move is None else game.move_text(move), forfeit])
        marks.add(question.group, 1, wrong)
        if time.monotonic() >= deadline:
            break
    return marks


def _number(seed: int, place: int) -> int:
    """A question's random number goes by its place, and not its line, which the file's layout moves."""
    return derive(seed, "question", place + 1)


def _announce(game: Game, policy: "Policy", questions: Sequence[Question], first: int, seed: int, now: int) -> None:
    from players.policies.interface import Viewpoint

    for place, question in enumerate(questions[first : first + ANNOUNCED], first):
        policy.announce(Viewpoint(posed(game, question)[0], policy, 0, now), _number(seed, place))


def solved_questions(game: Game, exact: "Policy") -> list[Question]:
    """Distinct positions from random matches, in each of which some move is a mistake. They are always the same."""
    from games.position import Position
    from players.policies.interface import RandomPolicy, Viewpoint
    from players.policies.runner import play
    from tournaments.arithmetic import schedule

    players = game.rules.players
    lots = random.Random(0)
    seen = set()
    found = list[Question]()
    setups = [schedule.plain(0, players, number) for number in range(SOLVED_MATCHES)]
    played = play(game, [RandomPolicy()] * players, setups, 0)
    for start, end in zip(played.ends, played.ends[1:], strict=False):
        moves = played.moves[start:end]
        at = lots.choice((moves["seat"] >= 0).nonzero()[0].tolist())
        position = Position.start(game).after(moves["move"][:at])
        if position in seen:
            continue
        seen.add(position)
        judged = Viewpoint(position, exact, 0, 0).judgements()
        values = {game.move_text(each.move): round(each.score, _DIGITS) for each in judged}
        if len(set(values.values())) > 1:
            found.append(Question(len(found) + 1, STAGES[len(STAGES) * at // len(moves)], position.history, values))
        if len(found) == SOLVED_POSITIONS:
            break
    return sorted(found, key=lambda question: STAGES.index(question.group))
