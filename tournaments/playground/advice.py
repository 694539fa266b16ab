"""An adviser's scores for a person's moves."""

import functools
import json
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.core.cache import cache

from common.seeds import derive
from games.models import RuleSet
from games.position import Position
from players import weights
from players.ai import examples, labels
from players.models import Player, Weights
from players.policies.ai import AiPolicy
from players.policies.interface import Judgement, Policy, RandomPolicy, Shift, Viewpoint, choice
from tournaments.models import LiveSeat

SHIFTS_SHOWN = 5
MOVES_A_TRIAL = 40  # that a debating AI learns from
NEGLIGIBLE = 0.0005  # it would show as 0.000
_KEPT_SECONDS = 600


class Trial(NamedTuple):
    """A line that a debater has had played out."""

    before: list[int]  # the match up to there
    line: list[int]
    outcomes: list[int] | None  # by seat, once the line has reached the end


@dataclass(frozen=True)
class Advice:
    viewpoint: Viewpoint
    judgements: list[Judgement]  # best first
    proposal: Judgement

    @property
    def has_opinion(self) -> bool:
        return self.viewpoint.policy.has_opinion

    def on(self, move: int | None) -> Judgement | None:
        return next((each for each in self.judgements if each.move == move), None)

    def shifts(self, move: int) -> list[Shift]:
        return [each for each in self.viewpoint.shifts(move)[:SHIFTS_SHOWN] if abs(each.shift) >= NEGLIGIBLE]


def _identity(seat: LiveSeat) -> str:
    """Names a seat's bot and all that it was given."""
    return f"{seat.live_id} {seat.seat} {[trial for trial in seat.trials if Trial(*trial).outcomes]}"


def advise(viewpoint: Viewpoint, number: int, seat: LiveSeat) -> Advice:
    """Score every legal move. `number` settles ties; a search is cached for the seat's next requests."""
    if not viewpoint.policy.searches:
        judgements = viewpoint.judgements()
        return Advice(viewpoint, judgements, choice(judgements, number))
    key = f"advice:{derive(number, _identity(seat))}:{derive(0, viewpoint.position.state.tobytes().hex())}"
    if (searched := cache.get(key)) is None:
        judgements = viewpoint.judgements()
        tied = [each for each in judgements if each.score == judgements[0].score]
        # Of several wins, only the bot itself knows which makes progress.
        own = viewpoint.decision(number).move if len(tied) > 1 else None
        searched = judgements, next((each for each in tied if each.move == own), None) or choice(judgements, number)
        cache.set(key, searched, _KEPT_SECONDS)
    return Advice(viewpoint, *searched)


def saved_policy(seat: LiveSeat, game: RuleSet) -> Policy:
    """How the bot in a seat, or the adviser at its side, plays."""
    bot = seat.adviser or seat.player
    return bot.kind.policy(game, seat.agent_version or _usable(bot, seat.weights, game)) if bot else RandomPolicy()


def policy(seat: LiveSeat, game: RuleSet, now: int) -> Policy:
    """The seat's saved policy or, for a debating AI, that of a scratch copy that has learned from its trials."""
    finished = [trial for trial in seat.trials if Trial(*trial).outcomes]
    if not (finished and seat.adviser and seat.adviser.is_ai):
        return saved_policy(seat, game)
    version = _usable(seat.adviser, seat.weights, game)
    return _after_trials(seat.adviser, version, game, json.dumps(finished), seat.seat, seat.context, now)


def _usable(bot: Player | None, pinned: Weights | None, game: RuleSet) -> Weights | None:
    """A match outlives an upgrade of the learner: its AI goes on with what it has learned anew."""
    if bot and pinned and weights.is_outdated(pinned, bot, game):
        pinned = bot.kind.version(game)
    return pinned if bot and pinned and not weights.is_outdated(pinned, bot, game) else None


@functools.lru_cache(maxsize=16)
def _after_trials(
    ai: Player, version: Weights | None, game: RuleSet, trials: str, seat: int, context: int, now: int
) -> Policy:
    engine = game.engine
    lessons = []
    for before, line, outcomes in json.loads(trials):
        own = [labels.label(outcome) if each == seat else labels.NO_LABEL for each, outcome in enumerate(outcomes)]
        studied = examples.Studied(np.array(before + line), [context] * len(own), own, now)
        earlier = len(examples.examples_of(engine, studied._replace(moves=np.array(before))).moves)
        lessons.append(examples.examples_of(engine, studied).taken(slice(earlier, earlier + MOVES_A_TRIAL)))
    copy = weights.training(ai, version, game, to_play=True)
    copy.try_out(examples.joined(lessons), now)
    return AiPolicy(copy.scorer(), ai.settings.lookahead)


def imagined(seat: LiveSeat, position: Position, bot: Policy, now: int) -> Viewpoint:
    """A position that has not come about, as a seat's bot sees it. It does not know the others' impulses and flags."""
    return Viewpoint(position, bot, seat.context if position.mover == seat.seat else 0, now)


def next_move(seat: LiveSeat, position: Position, bot: Policy, now: int, number: int) -> int:
    """What a seat's bot supposes will happen next in an imagined position, whoever has the move."""
    if position.mover is None:
        return position.chance_event(number)
    return imagined(seat, position, bot, now).decision(number).move
