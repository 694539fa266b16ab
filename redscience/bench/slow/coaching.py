"""Strength after coaching, at default settings: the worst of three seeds, over 400 matches or more each"""

from collections.abc import Iterator
from typing import Any

from common.jobs import runner
from curriculum.evaluation import proofs
from games import line
from games.models import RuleSet
from players.ai.algorithms import ALGORITHMS
from players.models import RANDOM, Player
from redscience.bench import fixtures
from redscience.bench.figures import Figure

SEEDS, MATCHES = (1, 2, 3), 402  # a whole number of rounds for two or three players
TARGETS: dict[
    str, tuple[int, dict[str, int | None]]
] = {  # by game: the matches of coaching, and the least score against each opponent
    "3on5sq": (20_000, {"MCTS-1000": 49}),
    "Tapatan": (20_000, {"Perfect": 45}),
    "Connect4": (50_000, {"MCTS-100": 80, "MCTS-1000": 50, "RAVE-1000": None}),
    **dict.fromkeys(
        ("4on7sq", "Qubic-4", "5on15sq"), (20_000, {"MCTS-1000": 60, "RAVE-1000": None, "RAVE-10000": None})
    ),
}


def measure() -> Iterator[Figure]:
    yield from _proofs()
    lost = [_own("3on15line", ai, "Perfect")["losses"] / MATCHES for ai in _coached("3on15line", 20_000)]
    yield Figure("3on15line against Perfect", 100 * max(lost), "% lost", target=1, at_most=True, detail=_each(lost))
    for game, (matches, opponents) in TARGETS.items():
        ais = _coached(game, matches)
        for opponent, target in opponents.items():
            scores = [_own(game, ai, opponent)["score"] for ai in ais]
            yield Figure(
                f"{game} against {opponent}", 100 * min(scores), "% score", target=target, detail=_each(scores)
            )
    for game in line.STOCK:
        if game not in (*TARGETS, "Tic-Tac-Toe", "3on15line"):
            yield _beyond_random(game)


def _coached(game: str, matches: int) -> list[Player]:
    return [fixtures.coached_ai(game, matches, seed=seed) for seed in SEEDS]


def _own(game: str, player: Player, opponent: str, matches: int = MATCHES) -> dict[str, Any]:
    others = [Player.named(opponent)] * (RuleSet.named(game).rules.players - 1)
    return fixtures.run(game, [player, *others], matches)["sets"][0]["players"][0]


def _each(shares: list[float]) -> str:
    return ", ".join(f"{share:.1%}" for share in shares)


def _proofs() -> Iterator[Figure]:
    game = RuleSet.named("Tic-Tac-Toe")
    for algorithm in ALGORITHMS:
        ais = [fixtures.coached_ai(game.name, 10_000, algorithm, seed) for seed in SEEDS]
        proved = 0
        for ai in ais:
            proof = proofs.request(ai, game)
            runner.finish(proof.work)
            proof.refresh_from_db()
            proved += proof.unbeatable
        used = f"after {', '.join(f'{ai.coachings.get().planned:,}' for ai in ais)} matches"
        yield Figure(f"{game}, {algorithm}", proved, "seeds proved unbeatable", target=len(SEEDS), detail=used)


def _beyond_random(game: str) -> Figure:
    """The low end of the AI's 95% interval, against the high end of that of Random in the same seats."""
    random_score = _own(game, Player.named(RANDOM), RANDOM, 5 * MATCHES)["intervals"]["score"][1]
    own = [_own(game, ai, RANDOM) for ai in _coached(game, 5_000)]
    lowest = min(each["intervals"]["score"][0] for each in own)
    detail = _each([each["score"] for each in own])
    return Figure(f"{game} against Random", 100 * lowest, "% at the low end", target=100 * random_score, detail=detail)
