"""The job that verifies a bot: it proves that the bot cannot lose a game, or finds a way to beat it."""

import time
from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.utils import timezone

from common import jobs
from common.errors import Refusal
from common.wording import listed
from curriculum.models import Proof
from games.models import RuleSet
from players import directory, weights
from players.ai import context
from players.models import Player, Weights

SLICE_SECONDS = 0.5


def why_not(player: Player, game: RuleSet) -> str | None:
    """Why a bot that plays this game cannot be verified at it."""
    if reason := game.rules.why_not_walkable():
        return f"{game} cannot be verified: {reason}."
    if reason := player.kind.why_not_provable():
        return f"{player} cannot be verified: {reason}."
    return None


@transaction.atomic
def request(player: Player, game: RuleSet, priority: int = jobs.NORMAL) -> Proof:
    """Have the workers verify a bot as it plays now. This replaces the proof that it had."""
    directory.check_bot(player)
    directory.check_plays(player, game)
    if reason := why_not(player, game):
        raise Refusal(reason)
    for earlier in player.proofs.filter(game=game):
        jobs.cancel(earlier.work.kind, [earlier.pk])
        earlier.delete()
    version = player.kind.version(game)
    pinned = {"weights": version, "digest": version.digest if version else ""}
    proof = Proof.objects.create(player=player, game=game, taken=timezone.now(), **pinned)
    jobs.request(proof.work, priority)
    return proof


def is_current(proof: Proof, studied: Iterable[Weights]) -> bool:
    """Whether it is about the weights that the bot plays with now."""
    version = weights.nearest(studied, proof.game)
    return proof.digest == (version.digest if version else "")


def described(proof: Proof) -> dict[str, Any]:
    line, players = proof.losing_line, proof.game.rules.players
    return {
        "unbeatable": proof.unbeatable,
        "positions": proof.positions,
        "date": proof.taken.isoformat(),
        "losing_line": line and [proof.game.engine.move_text(move) for move in line],
        "seat": line and proof.seat + 1,
        "impulses": line and context.impulse_names(proof.context),
        "flags": line and [context.FLAGS[flag] for flag in context.flags_of(proof.context, players)],
    }


def circumstances(proof: Proof) -> str:
    """When the losing line works."""
    found = described(proof)
    seat = proof.game.engine.seat_name(proof.seat)
    if not proof.player.is_ai:
        return f"It loses this line as {seat}."
    impulses, flags = listed(found["impulses"]), listed(found["flags"])
    return f"It loses this line as {seat}, with the impulses {impulses}, against the flag {flags}."


def step(lease: jobs.Lease) -> None:
    proof = Proof.objects.filter(pk=lease.subject, finished=False).first()
    if proof:
        _follow_some(proof)
    with lease.commit() as then:
        then.done = proof is None or proof.finished
        if proof:
            proof.save()
            weights.prune(proof.player)


def _follow_some(proof: Proof) -> None:
    from players.policies import verifying  # loads the engine, which showing a proof does not need

    game = proof.game.engine
    policy = proof.player.kind.policy(proof.game, proof.weights)
    walks = verifying.walks(game, policy)
    deadline = time.monotonic() + SLICE_SECONDS
    for walk in walks[proof.walks :]:
        positions, proof.losing_line = verifying.follow(game, policy, walk, int(proof.taken.timestamp()))
        proof.seat, proof.context = walk
        proof.walks = proof.walks + 1
        proof.positions = proof.positions + positions
        if proof.losing_line or time.monotonic() > deadline:
            break
    if proof.losing_line or proof.walks == len(walks):
        proof.finished = True
        proof.weights = None
