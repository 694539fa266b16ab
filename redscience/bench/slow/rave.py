"""RAVE-1000 against MCTS-1000, from openings of up to 2, and both against a player who goes along the edge"""

from collections.abc import Iterator
from functools import partial
from statistics import fmean

from games import registry
from games.interface import Game
from players.policies import catalogue
from players.policies.interface import Judgement, Policy, Viewpoint
from redscience.bench.figures import Figure
from tournaments.arithmetic import schedule
from tournaments.series.playing import Series
from tournaments.series.scorecard import scorecards

SEEDS, MATCHES, OPENING = (1, 2, 3), 60, 2
LARGE = "5on15sq"
OTHERS = "3on5sq 4on7sq Qubic-4 Connect4 Connect6-19x19 Wild-TTT-6sq3143 3P-MostWins-3x4 3P-Notakto 3P-Misere-Notakto"


class AlongTheEdge(Policy):
    """It takes the first free space: 1,1, then 2,1, and so on."""

    def decision(self, seen: Viewpoint, number: int) -> Judgement:
        return Judgement(int(seen.position.legal[0]))


def measure() -> Iterator[Figure]:
    game = registry.stock_game(LARGE)
    rave, mcts = _bots(game)
    scores = [score(game, rave, mcts, seed) for seed in SEEDS]
    detail = ", ".join(f"{each:.1f}%" for each in scores)
    yield Figure(f"{LARGE}, the worst of three seeds", min(scores), "% score", target=90, detail=detail)
    for name, bot, target in (("RAVE-1000", rave, 0), ("MCTS-1000", mcts, None)):
        along = fmean(score(game, AlongTheEdge(), bot, seed, MATCHES // 3, opening=0) for seed in SEEDS)
        yield Figure(f"{LARGE}, along the edge against {name}", along, "% score", target=target, at_most=True)
    for name in OTHERS.split():
        yield against_mcts(name)


def against_mcts(name: str) -> Figure:
    game = registry.stock_game(name)
    (rave, mcts) = _bots(game)
    players = game.rules.players
    detail = f"its yardstick is {catalogue.standard(game.rules.family, game.rules)}"
    if players == 2:
        return Figure(name, score(game, rave, mcts, SEEDS[0], MATCHES // 2), "% score", detail=detail)
    ours, theirs = (score(game, bot, mcts, SEEDS[0], 5 * MATCHES) for bot in (rave, mcts))
    return Figure(name, ours, "% score", "MCTS-1000 in its place", theirs, detail=detail)


def score(game: Game, own: Policy, other: Policy, seed: int, matches: int = MATCHES, opening: int = OPENING) -> float:
    """In percent, over whole rounds of the seats, with `other` in all the rest."""
    players = game.rules.players
    series = Series(
        game, [own, *[other] * (players - 1)], partial(schedule.plain, seed, players, longest_opening=opening)
    )
    return 100 * scorecards(series.play_all(range(matches)))[0].score


def _bots(game: Game) -> list[Policy]:
    return [catalogue.policy(kind, game, {"simulations": 1_000}) for kind in (catalogue.RAVE, catalogue.MCTS)]
