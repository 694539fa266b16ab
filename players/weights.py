"""Find, load and store the versions of an AI's weights."""

import contextlib
import hashlib
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from django.db.models import Exists, ManyToOneRel, OuterRef, ProtectedError, QuerySet

from games import registry
from games.models import RuleSet
from players.ai.algorithms import ALGORITHMS
from players.ai.borrowing import nearest_lender
from players.ai.learners.interface import Learner
from players.models import Player, Weights

if TYPE_CHECKING:
    from players.ai.training import Training


def versions(player: Player) -> QuerySet[Weights]:
    return player.weights.defer("arrays")


def studied(player: int) -> list[Weights]:
    """Its current weights, for each game that it has studied."""
    found = Weights.objects.filter(player=player, state=Weights.State.CURRENT)
    return list(found.defer("arrays").select_related("game").order_by("game_id"))


def current(player: Player, game: RuleSet) -> Weights | None:
    """The weights that it would play with now."""
    return nearest(studied(player.pk), game)


def nearest(among: Iterable[Weights], game: RuleSet) -> Weights | None:
    """The game's own weights, or else those of the nearest game that can lend."""
    candidates = list(among)
    for each in candidates:
        if each.game_id == game.pk:
            return each
    place = nearest_lender(game.rules, [each.game.rules for each in candidates])
    return None if place is None else candidates[place]


def learner_of(ai: Player) -> type[Learner]:
    return ALGORITHMS[ai.algorithm]


def is_outdated(version: Weights, ai: Player, game: RuleSet) -> bool:
    """Whether the AI's learner, or the features of the game's family, have changed since this was learned."""
    current = learner_of(ai).version, registry.FAMILIES[game.family].features_version
    return (version.learner_version, version.features_version) != current


def training(ai: Player, version: Weights | None, game: RuleSet, to_play: bool = False) -> "Training":
    """What an AI knows of a game with these weights, which may be another game's. To play, it needs less of them."""
    from players.ai.training import Training  # loads Numba

    if version is None:
        return Training(game.engine, ai.settings)
    saved = load(version)
    loaded = Training(version.game.engine, ai.settings, for_play(ai, saved) if to_play else saved)
    if version.game_id != game.pk:
        loaded.lend_to(game.engine)
    return loaded


def for_play(ai: Player, arrays: Mapping[str, Any]) -> dict[str, Any]:
    """Leave out the arrays that only further learning needs."""
    shared = "calibration", "bends", "draws", "last_seen", "reviewed", "oldest", "moves_studied"
    own = (*learner_of(ai).played, *shared)
    return {name: arrays[name] for name in arrays if name in own or not learner_of(ai).played}


def load(weights: Weights) -> Mapping[str, Any]:
    from common.files.arrays import unpack

    return unpack(Weights.objects.values_list("arrays", flat=True).get(pk=weights.pk))


def draft(player: Player, game: RuleSet, arrays: Mapping[str, Any]) -> Weights:
    """A new version, packed but not yet saved: packing is too slow for a transaction."""
    from common.files.arrays import pack

    packed = pack(arrays)
    return Weights(
        player=player,
        game=game,
        state=Weights.State.DRAFT,
        learner_version=learner_of(player).version,
        features_version=registry.FAMILIES[game.family].features_version,
        moves_studied=int(arrays["moves_studied"]),
        digest=hashlib.sha256(packed).hexdigest(),
        arrays=packed,
    )


def retire(old: QuerySet[Weights]) -> None:
    """Delete these versions, and keep as past ones only those that are pinned: SQLite rewrites the whole of a row."""
    _delete_unpinned(old)
    old.update(state=Weights.State.PAST)


def prune(player: Player) -> None:
    """Delete the past versions that nothing pins any more."""
    _delete_unpinned(Weights.objects.filter(player=player, state=Weights.State.PAST))


def _delete_unpinned(among: QuerySet[Weights]) -> None:
    if among.exists():
        for pin in Weights._meta.get_fields(include_hidden=True):
            if isinstance(pin, ManyToOneRel):
                pins = pin.field.model._default_manager.filter(**{pin.field.name: OuterRef("pk")})
                among = among.exclude(Exists(pins))
        with contextlib.suppress(ProtectedError):  # pinned just now; the next pruning has another go
            among.only("pk").delete()
