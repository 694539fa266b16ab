"""A series of matches in the caller's own process."""

import contextlib
import math
import operator
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from common.errors import Refusal
from common.seeds import derive
from games.environments.opponents import Mover, Opponent, opponent_at
from games.interface import Game
from games.outcomes import OUTCOME_NAMES
from games.position import Position
from players.policies.interface import Judgement, Policy, Session, Terms, Viewpoint
from players.policies.moves import unpack
from players.policies.runner import MatchSetup
from redscience.library.players import Player, built_in_bot, given_seed
from tournaments.arithmetic import schedule
from tournaments.series.limits import MAX_MATCHES, MAX_OPENING
from tournaments.series.playing import Series
from tournaments.series.waiting import line_up

SLICE_SECONDS = 0.5  # compiled code does not notice Ctrl-C until its slice ends


@dataclass(frozen=True, eq=False)
class OwnAgentPolicy(Policy):
    agent: Opponent
    game: Game

    def session(self, terms: Terms) -> Session:
        """It gets the seeds that it would in a sandbox, since many agents use the libraries' generators."""
        seed = derive(terms.seed, "agent", terms.seat) >> 10
        random.seed(seed + 1)
        np.random.seed(seed % 2**32)
        return OwnAgentSession(self.agent.begin(self.game, seed, terms.move_time))

    def decision(self, seen: Viewpoint, number: int) -> Judgement:
        raise Refusal(f"{self.agent.name} is an agent, which only plays matches.")


@dataclass
class OwnAgentSession(Session):
    mover: Mover

    def decision(self, seen: Viewpoint, number: int) -> Judgement:
        return Judgement(self.mover(seen.position))


def play_matches(
    start: Position, players: Sequence[Any], n: int, seed: int | None, opening: int, move_time: float
) -> list[dict[str, Any]]:
    """The matches are dealt as those of `match` are, but with everyone flagged Random."""
    game = start.game
    n = operator.index(n)
    opening = operator.index(opening)
    dealt_from = given_seed(seed)
    _check(game, players, n, opening, move_time)
    distinct = {_identity(each): each for each in players}
    seated = {key: opponent_at(game, _named_or_given(each)) for key, each in distinct.items()}
    policies = {key: _policy(game, each) for key, each in seated.items()}
    labels = dict(zip(seated, _told_apart([each.name for each in seated.values()]), strict=True))
    keys = [*map(_identity, players)]
    flags = [[0] * len(keys)] * len(keys)

    def deal(number: int) -> MatchSetup:
        return schedule.deal(dealt_from, schedule.Fixture(number, 0, number), flags, opening, len(distinct) == 1)

    series = Series(game, [policies[key] for key in keys], deal, int(time.time()), move_time)
    has_agents = not all(isinstance(each, Player) for each in seated.values())
    seconds = math.inf if has_agents else SLICE_SECONDS  # an agent would forget a match that was cut
    rows: dict[int, dict[str, Any]] = {}
    waiting = line_up(range(n))
    with _generators_restored() if has_agents else contextlib.nullcontext():
        while waiting:
            finished, waiting, _ = series.play(waiting, seconds)
            for number, setup, result in finished:
                rows[number] = {
                    "players": [labels[keys[place]] for place in setup.seating],
                    "outcomes": [OUTCOME_NAMES[outcome] for outcome in result.outcomes],
                    "moves": start.texts(unpack(result.moves)["move"].tolist()),
                }
    return [rows[number] for number in range(n)]


def _check(game: Game, players: Sequence[Any], n: int, opening: int, move_time: float) -> None:
    if not isinstance(players, list | tuple):
        raise Refusal("Give the players as a list, with one for each seat.")
    if len(players) != game.rules.players:
        raise Refusal(f"This game is for {game.rules.players} players, not {len(players)}.")
    if not 1 <= n <= MAX_MATCHES:
        raise Refusal(f"The number of matches must be from 1 to {MAX_MATCHES:,}, not {n}.")
    if not 0 <= opening <= MAX_OPENING:
        raise Refusal(f"The opening must be from 0 to {MAX_OPENING} moves, not {opening}.")
    if not move_time > 0:
        raise Refusal(f"The time for a move must be more than 0 seconds, not {move_time}.")


def _identity(player: Any) -> str | int:
    return player if isinstance(player, str) else id(player)


def _named_or_given(player: Any) -> Any:
    return built_in_bot(player, {}) if isinstance(player, str) else player


def _policy(game: Game, player: Opponent) -> Policy:
    return player.policy(game) if isinstance(player, Player) else OwnAgentPolicy(player, game)


def _told_apart(names: list[str]) -> Iterator[str]:
    """Two exports of one AI have one name."""
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})"


@contextlib.contextmanager
def _generators_restored() -> Iterator[None]:
    """Or the caller's own random numbers would repeat after each call with the same seed."""
    pythons = random.getstate()
    numpys = np.random.get_state()
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)
