"""Reviews: how often the move that lost a Connect4 match is the solver's, with each judge, and which games are exact"""

import json
import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from common.errors import Refusal
from common.files import read_text
from common.jobs import runner
from curriculum.exchange import reading
from games.models import RuleSet
from games.position import Position
from players import accounts
from players.ai.labels import by_outcome
from players.models import Player
from players.policies.interface import Viewpoint
from redscience.bench import fixtures
from redscience.bench.figures import Figure
from redscience.bench.searched import choices, strongest
from tournaments.review import reviewing
from tournaments.review.models import Review

ALL_CORES = True
NETWORK_MATCHES, DEFAULT_MATCHES, EXACT_MATCHES = 100_000, 8_000, 30
SECONDS = 6
EXACT_BOTS = {"Tic-Tac-Toe": "Perfect", "FowlPlay": "Optimal"}


def measure() -> Iterator[Figure]:
    """Each AI joins those before it on the site, so the review must find the best by itself."""
    asked = choices()
    game = RuleSet.named("Connect4")
    if asked.losses is None:
        raise Refusal("It needs a file of lost Connect4 matches with their exact values. Give it with --losses.")
    matches = [json.loads(line) for line in read_text(asked.losses).splitlines() if line.strip()]
    seed = asked.seeds[0]
    sites: dict[str, tuple[int, Callable[[], object]]] = {
        "no-ai": (55, lambda: None),
        "default": (72, lambda: fixtures.coached_ai(game.name, round(DEFAULT_MATCHES * asked.share), seed=seed)),
        "network": (88, lambda: _network(game, seed)),
    }
    if unknown := {*asked.judges} - {*sites}:
        raise Refusal(f"A judge is one of {', '.join(sites)}, not {min(unknown)}.")
    if asked.ai is not None and not Path(asked.ai).is_file():
        raise Refusal(f"There is no file {asked.ai}.")
    for name, bot in EXACT_BOTS.items():
        yield _exactness(RuleSet.named(name), Player.named(bot))
    for name, (target, add_ai) in sites.items():
        if name in (asked.judges or sites):
            add_ai()
            yield from _turning_moves(name, game, matches, target)


def _network(game: RuleSet, seed: int) -> Player:
    asked = choices()
    if asked.ai is None:
        return strongest(game, round(NETWORK_MATCHES * asked.share), seed, asked.workers)
    with Path(asked.ai).open("rb") as file:
        return reading.import_ai("Imported", file, accounts.enrol("admin@example.org", "Admin", "admin")[0])


def _reviewed(game: RuleSet, moves: list[str]) -> dict[str, Any]:
    review = reviewing.request(reviewing.Played.typed(game, moves), None)
    runner.finish(review.work)
    review.refresh_from_db()
    return reviewing.described(review)


def _turning_moves(site: str, game: RuleSet, matches: list[dict[str, Any]], target: int) -> Iterator[Figure]:
    """The time includes that of finding the judge."""
    Review.objects.all().delete()
    right = proved = wrong = 0
    started = time.process_time()
    for match in matches:
        found = _reviewed(game, match["moves"])
        right += found["turning"] == match["turning"]
        for move, before, after in zip(found["moves"], match["before"], match["after"], strict=True):
            if move["proved"]:
                proved += 1
                exact = (before - after) / 2, (after + 1) / 2, after < before
                wrong += (move["loss"], move["chance"], bool(move["mark"])) != exact
    seconds = (time.process_time() - started) / len(matches)
    detail = f"of {len(matches)} matches, judged by {found['judge']}"
    yield Figure(f"{site}: turning is the solver's", 100 * right / len(matches), "%", target=target, detail=detail)
    yield Figure(f"{site}: proved and wrong", wrong, "moves", target=0, at_most=True, detail=f"of {proved:,} proved")
    yield Figure(f"{site}: processor time", seconds, "s a match", target=SECONDS, at_most=True)


def _exactness(game: RuleSet, bot: Player) -> Figure:
    """In random matches, the moves that are not proved, or whose loss is not what the exact bot says."""
    policy = bot.kind.current_policy(game)
    draw = random.Random(0)
    moves = inexact = 0
    for _ in range(EXACT_MATCHES):
        position = Position.start(game.engine)
        losses = []
        while not position.over:
            move = position.chance_event(draw.getrandbits(60))
            if position.mover is not None:
                judged = Viewpoint(position, policy, 0, 0).judgements()
                outcomes = {each.move: by_outcome(each.probabilities) for each in judged}
                chances = {move: each["win"] + each["draw"] / 2 for move, each in outcomes.items()}
                move = draw.choice(sorted(chances))
                losses.append(max(chances.values()) - chances[move])
            position = position.after([move])
        for each, loss in zip(_reviewed(game, position.history)["moves"], losses, strict=True):
            moves += 1
            inexact += not each["proved"] or abs(each["loss"] - loss) > 1e-6
    return Figure(f"{game}: not exact", inexact, "moves", target=0, at_most=True, detail=f"of {moves:,}")
