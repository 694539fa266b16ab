"""Connect4: the network after 100,000 matches, and the default algorithm after 20,000, with lookahead"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from common.database import space
from common.errors import Refusal
from common.files import read_text
from curriculum.evaluation import exam_files, marking
from games.models import RuleSet
from players.models import Player
from players.policies.ai import AiPolicy
from players.policies.interface import Viewpoint
from redscience.bench import fixtures, openspiel
from redscience.bench.figures import Figure, for_each, rates
from redscience.bench.searched import choices, strongest
from redscience.bench.series import series

ALL_CORES = True
NETWORK_MATCHES, DEFAULT_MATCHES, SERIES, TIMED = 100_000, 20_000, 200, 150


def measure() -> Iterator[Figure]:
    asked = choices()
    game = RuleSet.named("Connect4")
    if asked.exam is None:
        raise Refusal("It needs a file of solved Connect4 positions. Give it with --exam.")
    questions = exam_files.questions(read_text(asked.exam))[game.name]
    for seed in asked.seeds:
        size = space.size()
        started = time.perf_counter()
        ai = strongest(game, matches := round(NETWORK_MATCHES * asked.share), seed, asked.workers)
        took = f"{matches:,} matches, in {time.perf_counter() - started:.0f} s on {asked.workers} workers"
        yield Figure(f"seed {seed}: growth", (space.size() - size) / 1e6, "MB", target=200, at_most=True, detail=took)
        network = cast(AiPolicy, ai.kind.current_policy(game))
        for lookahead, target in ((0, None), (600, None), (3_000, 1.7)):
            yield _exam(f"seed {seed}: the network", game, replace(network, lookahead=lookahead), questions, target)
        yield _against_openspiel(seed, game, network, questions[:: max(len(questions) // TIMED, 1)])
        mcts = Player.named("MCTS-10000").kind.current_policy(game)
        found = series(game.engine, replace(network, lookahead=600), mcts, SERIES, seed)
        yield Figure(
            f"seed {seed}: at 600 against MCTS-10000", 100 * found.score, "% score", target=88, detail=str(found)
        )
        default = fixtures.coached_ai(game.name, round(DEFAULT_MATCHES * asked.share), seed=seed)
        plain = cast(AiPolicy, default.kind.current_policy(game))
        for lookahead, target in ((0, None), (600, 2.8)):
            yield _exam(f"seed {seed}: the default", game, replace(plain, lookahead=lookahead), questions, target)


def _exam(who: str, game: RuleSet, policy: AiPolicy, questions: Sequence[Any], target: float | None) -> Figure:
    found = marking.mark(game.engine, policy, questions, 0, int(time.time())).described()
    work = f"{who} at {policy.lookahead:,}"
    detail = f"of {found['positions']:,} positions"
    return Figure(work, 100 * found["mistakes"], "% mistakes", target=target, at_most=True, detail=detail)


def _against_openspiel(seed: int, game: RuleSet, policy: AiPolicy, questions: Sequence[Any]) -> Figure:
    bot = openspiel.mcts_bot(10_000, seed)
    states = [openspiel.after(each.moves) for each in questions]
    viewpoints = [Viewpoint(marking.posed(game.engine, each)[0], policy, 0, 0) for each in questions]
    rivals = for_each(lambda seen: seen.decision(0), viewpoints), for_each(bot.step, states)
    ours, theirs = rates(*rivals, rounds=1, clock=time.process_time)
    return Figure(f"seed {seed}: a move", 1e3 / ours, "ms", "MCTSBot", 1e3 / theirs, 0.7, at_most=True)
