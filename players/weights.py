"""Which weights a player plays with, and how versions of them are kept."""

import contextlib
import functools
import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from django.db.models import Exists, ManyToOneRel, OuterRef, ProtectedError, QuerySet

from common.errors import Refusal
from common.prepared import prepared
from games import registry
from games.interface import Rules
from games.models import RuleSet
from players.ai.version import LEARNER_VERSION, UNCHECKED_CALIBRATION
from players.bots import catalogue
from players.models import Player, Weights

if TYPE_CHECKING:
    from players.ai.policy import Policy


def versions(player: Player) -> QuerySet[Weights]:
    return player.weights.defer("arrays")


@prepared
def studied(player: int) -> QuerySet[Weights]:
    """Its current weights, for each game that it has studied."""
    found = Weights.objects.filter(player=player, state=Weights.State.CURRENT)
    return found.defer("arrays").select_related("game").order_by("game_id")


def current(player: Player, game: RuleSet) -> Weights | None:
    """The weights that it would play with now."""
    return nearest(studied(player.pk), game)


def nearest(among: Iterable[Weights], game: RuleSet) -> Weights | None:
    """The game's own weights, or else those of the nearest game that can lend."""
    usable = [(game.rules.distance(each.game.rules), each) for each in among]
    for _, each in usable:
        if each.game_id == game.pk:
            return each
    lenders = [(distance, each) for distance, each in usable if distance is not None]
    return min(lenders, key=lambda lender: lender[0])[1] if lenders else None


def note(player: Player, weights: Weights | None, game: RuleSet) -> str | None:
    """What to tell someone who expects this bot to play the game as well as it can."""
    if caveat := player.caveat_at(game):
        return caveat
    if not player.is_ai or (weights and weights.game_id == game.pk):
        return None
    if weights:
        return f"{player} has not studied {game}, so it borrows what it learned of lines from {weights.game}."
    return f"{player} has not studied {game} or a game like it, so it scores every move 0 and plays at random."


def policy(player: Player | None, weights: Weights | None, game: RuleSet) -> "Policy":
    """How a built-in bot, or an AI with these weights, plays a game. Anyone else takes any legal move."""
    from players.ai.policy import Policy  # NumPy is slow to load, and showing a player does not need it

    if player and player.bot_kind:
        return _built_in(player.algorithm, json.dumps(player.sliders), game.rules)
    if weights is not None and weights.learner_version != LEARNER_VERSION:
        raise Refusal(f"{weights.player} began this with weights from another version of redscience. Start afresh.")
    return Policy() if weights is None else _policy(weights, weights.digest, game)


@functools.lru_cache(maxsize=32)
def _built_in(kind: str, options: str, rules: Rules) -> "Policy":
    return catalogue.policy(kind, registry.load(rules), json.loads(options))


@functools.lru_cache(maxsize=32)
def _policy(weights: Weights, digest: str, game: RuleSet) -> "Policy":
    from players.ai import rows
    from players.ai.policy import borrowed, classifier_policy

    learned = classifier_policy(load(weights), weights.player.settings)
    if weights.game_id == game.pk:
        return learned
    return borrowed(learned, rows.CONTEXT_FEATURES + game.engine.portable_features, rows.width(game.engine))


def load(weights: Weights) -> Mapping[str, Any]:
    from common.arrays import unpack

    return unpack(Weights.objects.values_list("arrays", flat=True).get(pk=weights.pk))


def draft(player: Player, game: RuleSet, arrays: Mapping[str, Any]) -> Weights:
    """A new version, packed but not yet saved: packing is too slow for a transaction."""
    from common.arrays import pack

    packed = pack(arrays)
    return Weights(
        player=player,
        game=game,
        state=Weights.State.DRAFT,
        learner_version=LEARNER_VERSION,
        moves_studied=int(arrays["moves_studied"]),
        digest=hashlib.sha256(packed).hexdigest(),
        arrays=packed,
    )


def repair_calibrations() -> None:
    """Fit again the sigmoids of weights that may have wrong ones. Those that were right keep their digests."""
    for old in Weights.objects.filter(learner_version=UNCHECKED_CALIBRATION).defer("arrays"):
        from players.ai.learner import Learner  # loads scikit-learn, which a site with no such weights does not need

        learner, changes = Learner(old.game.engine, old.player.settings, load(old)), {}
        if learner.repair_calibration():
            new = draft(old.player, old.game, learner.arrays())
            changes = {"arrays": new.arrays, "digest": new.digest}
        Weights.objects.filter(pk=old.pk).update(learner_version=LEARNER_VERSION, **changes)


def retire(old: QuerySet[Weights]) -> None:
    old.update(state=Weights.State.PAST)


def prune(player: Player) -> None:
    """Delete the past versions that nothing pins any more."""
    past = Weights.objects.filter(player=player, state=Weights.State.PAST)
    if past.exists():
        for pin in Weights._meta.get_fields(include_hidden=True):
            if isinstance(pin, ManyToOneRel):
                past = past.exclude(Exists(pin.field.model._default_manager.filter(**{pin.field.name: OuterRef("pk")})))
        with contextlib.suppress(ProtectedError):  # pinned just now; the next pruning has another go
            past.only("pk").delete()
