"""The job that verifies a bot: it proves that the bot cannot lose a game, or finds a way to beat it."""

import time
from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.utils import timezone

from common import jobs
from common.errors import Refusal
from curriculum.models import Verdict
from games.models import RuleSet
from players import roster, weights
from players.ai import context
from players.bots import catalogue
from players.models import Player, Weights

SLICE_SECONDS = 0.5


def why_not(player: Player, game: RuleSet) -> str | None:
    """Why a bot that plays this game cannot be verified at it."""
    if reason := game.rules.why_not_walkable():
        return f"{game} cannot be verified: {reason}."
    if player.algorithm == catalogue.MCTS:
        return f"{player} cannot be verified: with unlucky rollouts it could make any move."
    return None


@transaction.atomic
def request(player: Player, game: RuleSet, priority: int = jobs.NORMAL) -> Verdict:
    """Have the workers verify a bot as it plays now. This replaces the verdict that it had."""
    roster.check_bot(player)
    roster.check_plays(player, game)
    if reason := why_not(player, game):
        raise Refusal(reason)
    for earlier in player.verdicts.filter(game=game):
        jobs.cancel(earlier.work.kind, [earlier.pk])
        earlier.delete()
    version = weights.current(player, game)
    pinned = {"weights": version, "digest": version.digest if version else ""}
    verdict = Verdict.objects.create(player=player, game=game, taken=timezone.now(), **pinned)
    jobs.request(verdict.work, priority)
    return verdict


def is_current(verdict: Verdict, studied: Iterable[Weights]) -> bool:
    """Whether it is about the weights that the bot plays with now."""
    version = weights.nearest(studied, verdict.game)
    return verdict.digest == (version.digest if version else "")


def described(verdict: Verdict) -> dict[str, Any]:
    line, players = verdict.losing_line, verdict.game.rules.players
    return {
        "unbeatable": verdict.unbeatable,
        "positions": verdict.positions,
        "date": verdict.taken.isoformat(),
        "losing_line": line and [verdict.game.engine.move_text(move) for move in line],
        "seat": line and verdict.seat + 1,
        "impulses": line and context.impulse_names(verdict.context),
        "flags": line and [context.FLAGS[flag] for flag in context.flags_of(verdict.context, players)],
    }


def circumstances(verdict: Verdict) -> str:
    """When the losing line works."""
    found, seat = described(verdict), verdict.game.engine.seat_name(verdict.seat)
    mood = f", feels {' and '.join(found['impulses'])}, and sees the flag {', '.join(found['flags'])}"
    return f"In this line it plays {seat}{mood if verdict.player.is_ai else ''}."


def step(lease: jobs.Lease) -> None:
    verdict = Verdict.objects.filter(pk=lease.subject, finished=False).first()
    if verdict:
        _follow_some(verdict)
    with lease.commit() as then:
        then.done = verdict is None or verdict.finished
        if verdict:
            verdict.save()
            weights.prune(verdict.player)


def _follow_some(verdict: Verdict) -> None:
    from players import verifying  # loads the engine, which showing a verdict does not need

    game, policy = verdict.game.engine, weights.policy(verdict.player, verdict.weights, verdict.game)
    walks, deadline = verifying.walks(game, policy), time.monotonic() + SLICE_SECONDS
    for walk in walks[verdict.walks :]:
        positions, verdict.losing_line = verifying.follow(game, policy, walk, int(verdict.taken.timestamp()))
        verdict.seat, verdict.context = walk
        verdict.walks, verdict.positions = verdict.walks + 1, verdict.positions + positions
        if verdict.losing_line or time.monotonic() > deadline:
            break
    if verdict.losing_line or verdict.walks == len(walks):
        verdict.finished, verdict.weights = True, None
