"""Stored weights give true chances without studying again: see `players.ai.upgrades`."""

import hashlib
from typing import Any

from django.db import migrations

LAST_PARTS = 2  # of its lessons: these stand for all of them


def upgrade(apps: Any, _: Any) -> None:
    every = apps.get_model("players", "Weights").objects
    searched = apps.get_model("curriculum", "Part").objects.filter(lesson__searched=True, done=True)
    for pk, player, game, learner_version in every.values_list("pk", "player", "game", "learner_version"):
        parts = searched.filter(lesson__ai=player, game=game).order_by("-pk")[:LAST_PARTS]
        if parts or learner_version == 1:
            _upgrade(every.get(pk=pk), _matches(apps, parts))


def _upgrade(weights: Any, searched: list[Any]) -> None:
    from common.files.arrays import pack, unpack
    from players.ai import upgrades

    arrays, changes = dict(unpack(weights.arrays)), {}
    if searched:
        changes["draws"] = upgrades.draw_weights(searched)
    if weights.learner_version == 1:
        weights.learner_version = 2
        if "sample_moves" in arrays and ((sigmoids := _sigmoids(weights, arrays)) != arrays["calibration"]).any():
            changes["calibration"] = sigmoids
    if changes:
        weights.arrays = pack(arrays | changes)
        weights.digest = hashlib.sha256(weights.arrays).hexdigest()
    weights.save()


def _matches(apps: Any, parts: Any) -> list[Any]:
    found = []
    for part in parts:
        from curriculum.study import entries
        from players.policies.moves import unpack

        listed = entries.unpack(part.matches)[: entries.PAGE]
        labels = dict(zip(listed["match"].tolist(), listed["labels"].tolist(), strict=True))
        stored = apps.get_model("tournaments", "Match").objects.filter(pk__in=labels)
        found += [(unpack(moves), labels[pk]) for pk, moves in stored.values_list("pk", "moves")]
    return found


def _sigmoids(weights: Any, arrays: dict[str, Any]) -> Any:
    from games import registry
    from players.ai import examples, upgrades
    from players.ai.algorithms import checked_settings

    game = registry.load(registry.read_rules(weights.game.family, weights.game.record))
    fields = "states", "moves", "contexts", "labels", "times", "labels"
    sample = examples.Examples(*(arrays[f"sample_{field}"] for field in fields))
    settings = checked_settings(weights.player.algorithm, **weights.player.sliders)
    return upgrades.checked_sigmoids(game, settings, arrays, sample)


class Migration(migrations.Migration):
    dependencies = [("curriculum", "0009_warnings_and_stopped_tunings")]
    operations = [migrations.RunPython(upgrade, migrations.RunPython.noop)]
