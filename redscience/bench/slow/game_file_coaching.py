"""AIs at games from Python files: the default algorithm against Random, and the network against a search"""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import cast

from games.authored.family import STOCK
from games.models import RuleSet
from games.rule_files import import_rule_set
from players.agents import bundles, versions
from players.ai.settings import LOOKAHEAD
from players.models import RANDOM, Player
from players.policies.ai import AiPolicy
from redscience.bench import fixtures
from redscience.bench.figures import Figure
from redscience.bench.searched import choices, strongest
from redscience.bench.series import series

ALL_CORES = True
FILES = Path(__file__).parents[1] / "game_files"
OTHERS = {"Oware": "oware.py", "Wide-Four": "wide_four.py"}  # relatives of Kalah and of Connect4
SEARCH, RULE_OF_THUMB = "MCTS-10000", "Hold-at-20"
SERIES, SAMPLE, SAMPLED_LOOKAHEAD = 200, 4, 300
DEFAULT_COACHING, COACHING_SECONDS = 5_000, 600
CASES = {  # by game: the network's matches of coaching, the target, and its lookahead if that is fixed
    "Kalah": (100_000, 75, None),
    "Dots-and-Boxes": (40_000, 75, None),
    "Checkers": (20_000, 75, None),
    "Ultimate-TTT": (30_000, 60, None),
    "Oware": (20_000, 60, 1_000),
    "Wide-Four": (20_000, 60, 1_000),
    "Pig": (20_000, 50, 1_000),
}


def measure() -> Iterator[Figure]:
    asked = choices()
    for name, file in OTHERS.items():
        import_rule_set(name, (FILES / file).read_text(), None)
    for name in asked.games or (*STOCK, *OTHERS):
        game = RuleSet.named(name)
        for seed in asked.seeds:
            yield _default(game, round(DEFAULT_COACHING * asked.share), seed)
            yield from _network(game, seed)


def _default(game: RuleSet, matches: int, seed: int) -> Figure:
    own = fixtures.coached_ai(game.name, matches, seed=seed).kind.current_policy(game)
    found = series(game.engine, own, Player.named(RANDOM).kind.current_policy(game), 2 * SERIES, seed)
    work = f"{game}, the default algorithm against Random, seed {seed}"
    return Figure(work, 100 * found.score, "% score", target=85, detail=f"coached for {matches:,} matches")


def _opponent(game: RuleSet) -> Player:
    if game.name != "Pig":
        return Player.named(SEARCH)
    if not Player.find(RULE_OF_THUMB):
        versions.add(RULE_OF_THUMB, bundles.from_file("hold.py", (FILES / "hold_at_20.py").read_bytes()), "hold.py")
    return Player.named(RULE_OF_THUMB)


def _network(game: RuleSet, seed: int) -> Iterator[Figure]:
    asked = choices()
    opponent = _opponent(game)
    usual, target, lookahead = CASES.get(game.name, (20_000, None, 1_000))
    matches = round(usual * asked.share)
    started = time.perf_counter()
    own = cast(AiPolicy, strongest(game, matches, seed, asked.workers).kind.current_policy(game))
    took = time.perf_counter() - started
    other = opponent.kind.current_policy(game)
    if is_timed := lookahead is None:
        work = f"{game}, coaching for {matches:,} matches on {asked.workers} workers"
        yield Figure(work, took, "s", target=COACHING_SECONDS, at_most=True)
        sample = series(game.engine, replace(own, lookahead=SAMPLED_LOOKAHEAD), other, SAMPLE, 0)
        lookahead = min(int(0.7 * SAMPLED_LOOKAHEAD * sample.their_seconds / sample.own_seconds), int(LOOKAHEAD.high))
    played = max(2 * round(SERIES * min(asked.share, 1) / 2), 20)
    found = series(game.engine, replace(own, lookahead=lookahead or 0), other, played, seed)
    detail = f"{found}; lookahead {lookahead:,}; coached for {matches:,} matches, in {took:.0f} s"
    yield Figure(
        f"{game}, the network against {opponent}, seed {seed}",
        100 * found.score,
        "% score",
        target=target,
        detail=detail,
    )
    if is_timed:
        yield Figure(f"{game}, its time a move", found.own_seconds, "s", SEARCH, found.their_seconds, 1, at_most=True)
