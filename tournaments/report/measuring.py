"""Playing a report's matches within a budget of work, a few seconds at a time.

Random matches come first, and show what the game's matches cost. The rest is planned from that: the costlier they are,
the lower the skills that are tried.
"""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from common.progress import Step
from common.seeds import derive
from games.interface import Game
from games.kernel import CHANCE
from games.position import Position
from players.ai.labels import NO_LABEL
from players.policies import catalogue
from players.policies.interface import RandomPolicy, Viewpoint
from players.policies.moves import MOVE, unpack
from players.policies.runner import MatchSetup, Result
from players.policies.searches import solving
from tournaments.report.probes import AT_RANDOM, FAIRNESS, LADDER, OPENINGS, Costs, Probe
from tournaments.series.playing import Series

WORK_A_SECOND = 1_000_000_000
SKILLS = [2**doublings for doublings in range(1, 14)]
# Shares of the budget. Fairness is measured at the highest skill that is affordable, and at some fractions of that.
_RANDOM_SHARE, _SOLVING_SHARE, _LADDER_SHARE, _OPENINGS_SHARE = 0.02, 0.08, 0.38, 0.16
_FAIRNESS_SHARES = {64: 0.01, 16: 0.02, 4: 0.05, 1: 0.28}
_FEWEST = {FAIRNESS: 160, LADDER: 40, OPENINGS: 60}  # matches at the highest skill, or after each first move
_MOST = {FAIRNESS: 1_000, LADDER: 1_000, OPENINGS: 400}
_LEAST_OPENING_SKILL = 16  # below it, many more random matches tell more
_BATCH_WORK = WORK_A_SECOND / 4
_AT_ONCE, _LEAST_SECONDS = 100, 0.02  # so that setting matches up never takes all of the time for playing them
_MOST_SOLVING = 3 * WORK_A_SECOND  # for a seat; it cannot be cut into slices
_COUNTED_MATCHES = 100  # of a probe, whose legal moves are counted
_DOING = {FAIRNESS: "Measuring fairness", LADDER: "Measuring depth", OPENINGS: "Trying each first move"}


@dataclass
class Measurement:
    seed: int
    budget: float
    probes: list[Probe] = field(default_factory=list)
    chance: bool = False  # whether any match had some
    lead_in: list[list[int]] = field(default_factory=list)  # the moves before the first choice, with their seats
    first_moves: list[int] = field(default_factory=list)
    opener: int = 0
    planned: bool = False
    can_win: list[bool | None] = field(default_factory=list)  # for each seat that the solver has been asked about

    @classmethod
    def restored(cls, stored: Mapping[str, Any]) -> "Measurement":
        """From what `dataclasses.asdict` gave."""
        return cls(**{**stored, "probes": [Probe(**each) for each in stored["probes"]]})

    @property
    def solved(self) -> str | None:
        if True in self.can_win:
            return ("first", "second")[self.can_win.index(True)]
        return "draw" if self.can_win == [False, False] else None

    def step(self) -> Step | None:
        """How far it has got; None once it is finished."""
        going = next((each for each in self.probes if not each.finished), None)
        if not self.planned or len(self.can_win) < 2:
            return Step(
                "Trying to solve it" if self.planned else "Playing at random", 2 * self.planned, 100, "per cent"
            )
        done = sum(each.allowance * max(each.work / each.allowance, each.matches / each.most) for each in self.probes)
        share = min(done / sum(each.allowance for each in self.probes), 1)
        return Step(_DOING[going.part], round(10 + 89 * share), 100, "per cent") if going else None

    def advance(self, game: Game, seconds: float) -> None:
        """Go on for about so long. How the work is cut makes no difference to the result."""
        deadline = time.monotonic() + seconds
        if not self.probes:
            self._begin(game)
        while self.step():
            going = next((each for each in self.probes if not each.finished), None)
            if self.planned and len(self.can_win) < 2:
                self._solve(game)
            elif going:
                self._play(game, going, deadline - time.monotonic())
            else:
                self._plan(game)
            if time.monotonic() >= deadline:
                return

    def _begin(self, game: Game) -> None:
        position = Position.start(game)
        while not position.over and (position.mover is None or len(position.legal) == 1):
            seat = position.mover
            seed = derive(self.seed, "lead-in", len(self.lead_in))
            move = int(position.chance_event(seed) if seat is None else position.legal[0])
            position = position.after([move])
            self.lead_in.append([move, CHANCE if seat is None else seat])
        self.first_moves = position.legal.tolist()
        self.opener = position.mover or 0
        self._add(game, FAIRNESS, AT_RANDOM, _RANDOM_SHARE)

    def _add(self, game: Game, part: str, skill: int, share: float) -> None:
        players = game.rules.players
        first_moves = len(self.first_moves)
        size, groups = {FAIRNESS: (1, players), LADDER: (players, players), OPENINGS: (first_moves, first_moves)}[part]
        most = _MOST[part] * (size if part == OPENINGS else 1)
        self.probes.append(Probe(part, skill, size, share * self.budget, most, [[0, 0, 0] for _ in range(groups)]))

    def _costs(self, game: Game) -> Costs:
        random = self.probes[0]
        rules = game.rules
        return Costs(rules.move_work, rules.rollout_work, random.moves / random.matches, random.choices / random.turns)

    def _plan(self, game: Game) -> None:
        costs = self._costs(game)

        def affords(skill: float, matches: int, share: float) -> bool:
            return matches * costs.match(skill, costs.length) <= share * self.budget

        top = max((skill for skill in SKILLS if affords(skill, _FEWEST[FAIRNESS], _FAIRNESS_SHARES[1])), default=0)
        for fraction, share in _FAIRNESS_SHARES.items():
            if top // fraction > AT_RANDOM:
                self._add(game, FAIRNESS, top // fraction, share)
        for height in range(len(SKILLS), 0, -1):  # these shares give the sum of the gains its least variance
            roots = {skill: math.sqrt(costs.match(0.75 * skill, costs.length)) for skill in SKILLS[:height]}
            shares = {skill: _LADDER_SHARE * root / sum(roots.values()) for skill, root in roots.items()}
            if affords(0.75 * max(shares), _FEWEST[LADDER], shares[max(shares)]):
                for skill, share in shares.items():
                    self._add(game, LADDER, skill, share)
                break
        if self.first_moves and affords(AT_RANDOM, 4 * len(self.first_moves), _OPENINGS_SHARE):
            matches = _FEWEST[OPENINGS] * len(self.first_moves)
            skills = [
                each for each in SKILLS if each >= _LEAST_OPENING_SKILL and affords(each, matches, _OPENINGS_SHARE)
            ]
            self._add(game, OPENINGS, max(skills, default=AT_RANDOM), _OPENINGS_SHARE)
        self.planned = True

    def _solve(self, game: Game) -> None:
        """Ask a bot that plays the game exactly, if there is one; or else search for a proof for the next seat."""
        rules = game.rules
        start = Position.start(game)
        exact = [key for key, kind in catalogue.kinds().items() if kind.exact and not kind.unfit(rules)]
        if self.chance or rules.players != 2 or True in self.can_win:
            self.can_win.append(None)
        elif exact:
            result = round(Viewpoint(start, catalogue.policy(exact[0], game, {}), 0, 0).judgements()[0].score)
            self.can_win = [result == (1 if seat == start.mover else -1) for seat in range(2)]
        else:
            work = int(min(_SOLVING_SHARE * self.budget / 2, _MOST_SOLVING))
            self.can_win.append(solving.can_force_a_win(game, len(self.can_win), work))

    def _play(self, game: Game, probe: Probe, seconds: float) -> None:
        if not probe.waiting:
            probe.deal(_BATCH_WORK)
        policies = [
            catalogue.policy(catalogue.MCTS, game, {"simulations": skill}) if skill > AT_RANDOM else RandomPolicy()
            for skill in (probe.skill, probe.skill // 2)[: 1 + (probe.part == LADDER)]
        ]
        deal = partial(self._setup, game, probe, derive(self.seed, probe.part, probe.skill))
        played = Series(game, policies, deal, at_once=_AT_ONCE).play(probe.waiting, max(seconds, _LEAST_SECONDS))
        probe.waiting = played.waiting
        for match in played.finished:
            self._count(game, probe, match.number, match.result)
        if not probe.waiting:
            probe.work = probe.matches * self._costs(game).match(probe.mean_skill, probe.moves / probe.matches)

    def _setup(self, game: Game, probe: Probe, seed: int, number: int) -> MatchSetup:
        seats = range(game.rules.players)
        place = number % probe.round
        moves = b""
        if probe.part == OPENINGS:
            made = [*self.lead_in, (self.first_moves[place], self.opener)]
            moves = np.array([(move, seat, NO_LABEL, 0, 0) for move, seat in made], MOVE).tobytes()
        seating = tuple(int(probe.part == LADDER and seat != place) for seat in seats)
        return MatchSetup(seating, [0] * len(seats), derive(seed, "match", number), 0, 0, moves)

    def _count(self, game: Game, probe: Probe, number: int, result: Result) -> None:
        made = unpack(result.moves)
        moves = int(np.count_nonzero(made["seat"] != CHANCE))
        probe.count(number, result.outcomes, self.opener)
        probe.moves = probe.moves + moves
        probe.squared_lengths = probe.squared_lengths + moves**2
        self.chance |= moves < len(made)
        if probe.part == FAIRNESS and number < _COUNTED_MATCHES:
            position = Position.start(game)
            probe.turns = probe.turns + moves
            for move, seat in made[["move", "seat"]].tolist():
                probe.choices += len(position.legal) * (seat != CHANCE)
                position = position.after([move])
