"""What an export's AI has learned, checked and brought up to date. An import and `redscience.load` both read it so."""

import numpy as np

from curriculum.exchange import format
from curriculum.exchange.archive import Archive, reading, require
from curriculum.exchange.manifest import LessonPart, Manifest
from curriculum.exchange.matches import StudiedMatches
from players.ai import examples, forecasts, labels, rows
from players.ai.training import LAST_SEEN_SLOTS, REVIEWED_SLOTS

UPGRADE_MATCHES = 2_000  # the last so many stand for all, in bringing an older export up to date

Arrays = dict[str, np.ndarray]


def read_weights(archive: Archive, manifest: Manifest, matches: StudiedMatches | None = None) -> list[Arrays]:
    """For each game of a manifest that is `current`. Only an older export's matches are read, if none are given."""
    by_game = []
    for place, game in enumerate(manifest.games):
        with reading(f"what it learned of {game.name}"):
            arrays = _stored(archive, manifest, place)
            if manifest.version >= 3:
                arrays |= _forecasts(archive, place) | _bends(archive, place)
                arrays |= _draws(archive, place, rows.width(game.engine))
            else:
                matches = matches or StudiedMatches(archive, manifest)
                arrays |= _upgraded(manifest, matches, place, arrays)
            by_game.append(arrays)
    return by_game


def _stored(archive: Archive, manifest: Manifest, place: int) -> Arrays:
    learner = manifest.learner(manifest.settings.parameters, rows.width(manifest.games[place].engine))
    forms = {name: (learner.dtype, shape) for name, shape in learner.shapes().items()}
    forms["calibration"] = "<f8", (labels.LABEL_COUNT * learner.calibrated, 2)
    arrays = {name: archive.array(format.weights_member(place, name), *form) for name, form in forms.items()}
    for name, array in arrays.items():
        require(learner.is_possible(name, array), f"{name} has an impossible number")
    arrays["last_seen"] = archive.array(format.weights_member(place, "last_seen"), "<u4", (LAST_SEEN_SLOTS, 2))
    if any(part.taught for part in manifest.parts_of(place)):
        arrays["reviewed"] = archive.array(format.weights_member(place, "reviewed"), "<u4", (REVIEWED_SLOTS, 3))
    arrays["oldest"] = archive.array(format.weights_member(place, "oldest"), "<i8", ())
    require(0 <= arrays["oldest"] < 2**32, "a time is out of range")
    arrays["moves_studied"] = archive.array(format.weights_member(place, "moves_studied"), "<i8", ())
    return arrays


def _forecasts(archive: Archive, place: int) -> Arrays:
    given = archive.array(format.weights_member(place, "forecast_labels"), "i1")
    shape = len(given), labels.LABEL_COUNT
    outputs = archive.array(format.weights_member(place, "forecast_outputs"), "<f4", shape)
    require(len(given) <= forecasts.MOST, "it has too many forecasts")
    require(((given >= 0) & (given < labels.LABEL_COUNT)).all(), "a label is out of range")
    require(np.isfinite(outputs).all(), "a forecast has an impossible number")
    return forecasts.Forecasts(outputs, given).saved()


def _bends(archive: Archive, place: int) -> Arrays:
    bends = archive.array(format.weights_member(place, "bends"), "<f8", (labels.LABEL_COUNT,))
    require(((bends > 0) & (bends < 1e9)).all(), "bends has an impossible number")
    return {"bends": bends}


def _draws(archive: Archive, place: int, width: int) -> Arrays:
    draws = archive.array(format.weights_member(place, "draws"), "<f8")
    require(len(draws) <= width, "draws has the wrong shape")
    require((np.abs(draws) < 1e9).all(), "draws has an impossible number")
    return {"draws": draws}


def _upgraded(manifest: Manifest, matches: StudiedMatches, place: int, arrays: Arrays) -> Arrays:
    """The arrays that an export of version 1 or 2 lacks, or may have wrong."""
    from players.ai import upgrades  # loads scikit-learn, which playing does not need

    engine = manifest.games[place].engine
    parts = manifest.parts_of(place)
    upgraded: Arrays = {}
    if searched := [part for part in parts if part.searched]:
        last = _last_entries(matches, searched)
        upgraded["draws"] = upgrades.draw_weights(
            (matches.moves_of(entry["match"]), entry["labels"].tolist()) for entry in last
        )
    if manifest.learner_version == 1:
        last = _last_entries(matches, parts)
        studied = examples.joined([examples.examples_of(engine, _studied(matches, entry)) for entry in last])
        upgraded["calibration"] = upgrades.checked_sigmoids(engine, manifest.settings, arrays | upgraded, studied)
    return upgraded


def _last_entries(matches: StudiedMatches, parts: list[LessonPart]) -> np.ndarray:
    return np.concatenate([matches.entries[part.entries] for part in parts])[-UPGRADE_MATCHES:]


def _studied(matches: StudiedMatches, entry: np.void) -> examples.Studied:
    contexts = matches.rows["contexts"][entry["match"]]
    return examples.Studied(matches.moves_of(entry["match"])["move"], contexts, entry["labels"].tolist(), 0)
