"""Exporting an AI."""

import io
import json
import zipfile
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np

from common.errors import Refusal
from curriculum.exchange import format
from curriculum.models import Lesson, Part
from curriculum.study import entries
from curriculum.study.entries import PAGE
from games.models import RuleSet
from games.outcomes import MAX_PLAYERS
from players import weights
from players.models import Player, Weights
from players.policies.moves import unpack
from tournaments.models import Match, Seat

EPOCH = datetime.fromtimestamp(0, UTC)


def export(ai: Player) -> bytes:
    """Pack the AI and its learned lessons as a zip file. Pending items stay behind."""
    learned = list(ai.lessons.filter(pending=False))
    parts = list(Part.objects.filter(lesson__in=learned).order_by("lesson", "pk"))
    current = weights.studied(ai.pk)
    saved = [weights.training(ai, version, version.game) for version in current]
    moved_on = sum(part.moves for part in parts) != sum(version.moves_studied for version in current)
    if moved_on or ai.lessons.filter(pending=True, relearned=True):
        raise Refusal(f"{ai} is studying. Export it when it has finished.")
    places = {version.game_id: place for place, version in enumerate(current)}
    listed = np.concatenate([np.empty(0, entries.ENTRY), *(entries.unpack(part.matches) for part in parts)])
    ids, listed["match"] = np.unique(listed["match"], return_inverse=True)
    arrays = {"entries.npy": listed, **_matches(ids.tolist(), places)}
    for place, own in enumerate(saved):
        arrays |= {format.weights_member(place, name): array for name, array in own.arrays().items()}
    manifest = {
        "format": format.FORMAT,
        "version": format.VERSION,
        "learner_version": weights.learner_of(ai).version,
        "player": {key: getattr(ai, key) for key in ("name", "avatar", "algorithm", "sliders", "continuous")},
        "games": [_game(ai, version) for version in current],
        "lessons": [_lesson(lesson, parts, places) for lesson in learned],
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(format.MANIFEST, json.dumps(manifest))
        for name, array in arrays.items():
            with archive.open(name, "w") as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
        if packed.tell() > format.MAX_PACKED or sum(m.file_size for m in archive.infolist()) > format.MAX_UNPACKED:
            raise Refusal(f"{ai} has studied more than an export can hold. Export a fork from an earlier lesson.")
    return packed.getvalue()


def _lesson(lesson: Lesson, parts: list[Part], places: dict[int, int]) -> dict[str, Any]:
    return {
        **{
            field: getattr(lesson, field)
            for field in ("title", "source", "seed", "revision", "searched", "pace", "teachers")
        },
        "learned": ((lesson.learned or EPOCH) - EPOCH) // timedelta(microseconds=1),
        "parts": [[places[part.game_id], part.match_count] for part in parts if part.lesson_id == lesson.pk],
    }


def _game(ai: Player, version: Weights) -> dict[str, Any]:
    game: RuleSet = version.game
    standing = ai.standings.get(game=game)
    tallies = standing.tallies.filter(in_play=False, moves_studied__lt=version.moves_studied)
    measured = ai.strengths.filter(game=game, measured=True, moves_studied__lte=version.moves_studied).order_by("pk")
    return {
        "name": game.name,
        "family": game.family,
        "rules": game.record,
        "features_version": version.features_version,
        "marks": list(bytes(standing.marks)),
        "tallies": list(tallies.values_list("moves_studied", "predictions", "tactical", "strategic")),
        "strengths": list(measured.values_list("moves_studied", "opponent__name", "matches", "points")),
        "distinct": list(measured.values_list("distinct", flat=True)),
    }


def _matches(ids: list[int], places: dict[int, int]) -> dict[str, np.ndarray]:
    rows = []
    moves = []
    for start in range(0, len(ids), PAGE):
        some = ids[start : start + PAGE]
        seats: dict[int, list[list[int]]] = defaultdict(lambda: [[0] * MAX_PLAYERS, [0] * MAX_PLAYERS])
        fields = "match", "seat", "context", "outcome"
        for pk, seat, context, outcome in Seat.objects.filter(match__in=some).values_list(*fields):
            seats[pk][0][seat] = context
            seats[pk][1][seat] = outcome
        for match in Match.objects.filter(pk__in=some).order_by("pk"):
            played = (match.played - EPOCH) // timedelta(microseconds=1)
            rows.append((places[match.game_id], match.seed, played, match.ending, match.length, *seats[match.pk]))
            moves.append(match.moves)
    return {"matches.npy": np.array(rows, format.MATCH), "moves.npy": unpack(b"".join(moves))}
