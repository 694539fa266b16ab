"""The network after about ten minutes of coaching, against a search that takes at least as long for a move"""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from games.grid import stock
from games.models import RuleSet, save_rule_set
from players.ai.settings import LOOKAHEAD
from players.models import Player
from players.policies.ai import AiPolicy
from redscience.bench.figures import Figure
from redscience.bench.searched import choices, strongest
from redscience.bench.series import series

ALL_CORES = True
SERIES, SAMPLE, SAMPLED_LOOKAHEAD = 40, 4, 50
MIXES = {  # of parts, as no stock game has them
    "Hex-Breakthrough": stock.breakthrough(6, 6) | {"board": "hexes"},
    "Last-Pawn": stock.breakthrough(6, 6) | {"goal": "last-move", "capture_steps": ["forward-diagonal", "forward"]},
}
CASES = {  # by game: the matches of coaching, the opponent, and the target
    "5on15sq": (13_000, "RAVE-10000", 80),
    "Qubic-4": (100_000, "RAVE-10000", 80),
    "Azul": (60_000, "Azul-Minimax", 60),
    "Reversi": (40_000, "RAVE-10000", 80),
    "Hex7": (40_000, "RAVE-10000", 80),
    "Breakthrough": (30_000, "RAVE-10000", 80),
    **dict.fromkeys(MIXES, (40_000, "RAVE-10000", 70)),
}


def measure() -> Iterator[Figure]:
    asked = choices()
    for name, record in MIXES.items():
        save_rule_set(name, "grid", record)
    for name in asked.games or CASES:
        game = RuleSet.named(name)
        usual, opponent, target = CASES.get(game.name, (20_000, "RAVE-10000", None))
        other = Player.named(opponent).kind.current_policy(game)
        matches = round(usual * asked.share)
        for seed in asked.seeds:
            started = time.perf_counter()
            own = cast(AiPolicy, strongest(game, matches, seed, asked.workers).kind.current_policy(game))
            took = time.perf_counter() - started
            sample = series(game.engine, replace(own, lookahead=SAMPLED_LOOKAHEAD), other, SAMPLE, 0)
            fair = min(int(0.7 * SAMPLED_LOOKAHEAD * sample.their_seconds / sample.own_seconds), int(LOOKAHEAD.high))
            # An opponent may be so quick that it leaves no time to search. Then the AI's own lookahead is shown too.
            for lookahead, goal in [(fair, target), *([(own.lookahead, None)] if fair < SAMPLED_LOOKAHEAD else [])]:
                found = series(game.engine, replace(own, lookahead=lookahead), other, SERIES, seed)
                detail = f"{found}; lookahead {lookahead:,}; coached for {matches:,} matches, in {took:.0f} s"
                work = f"{game} against {opponent}, seed {seed}"
                yield Figure(work, 100 * found.score, "% score", target=goal, detail=detail)
