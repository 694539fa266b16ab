"""Everything in an export, checked before any of it reaches the database."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

import numpy as np

from common.names import checked_name, checked_title
from common.seeds import MAX_SEED
from curriculum.exchange import format
from curriculum.exchange.archive import Archive, reading, require
from curriculum.exchange.manifest import Manifest, whole
from curriculum.exchange.matches import StudiedMatches
from curriculum.exchange.weights import read_weights
from curriculum.exchange.writing import EPOCH
from curriculum.models import CATEGORIES, Lesson
from games.outcomes import MAX_PLAYERS
from players.ai import labels, metrics
from players.models import Player
from tournaments.models import Ending

MAX_TEACHERS = 100


class Curves(NamedTuple):
    """How the AI has fared at one game."""

    marks: bytes
    tallies: list[list[int]]
    strengths: list[tuple[int, str, int, float]]
    distinct: list[int | None]  # by point of Strength


def moment(microseconds: int) -> datetime:
    return EPOCH + timedelta(microseconds=microseconds)


class Contents:
    def __init__(self, archive: Archive) -> None:
        given = archive.manifest
        self.manifest = manifest = Manifest(archive)
        with reading("the player"):
            self.avatar = whole(given["player"]["avatar"], 2**31 - 1)
            self.continuous = Player.Continuous(given["player"].get("continuous", Player.Continuous.OFF))
        with reading("a game"):
            self.curves = [*map(_curves, given["games"])]
        studied = StudiedMatches(archive, manifest)
        with reading("a match"):
            self.matches = studied.rows
            endings = [ending.encode() for ending in Ending.values]
            require(np.isin(self.matches["ending"], endings).all(), "a match has a value out of range")
            self.moves = [*map(studied.moves_of, range(len(self.matches)))]
        with reading("a lesson"):
            self._check_counts(studied.entries)
            self.lessons = [(_lesson(each), list[tuple[int, np.ndarray]]()) for each in given["lessons"]]
            for part in manifest.parts:
                self.lessons[part.lesson][1].append((part.game, studied.entries[part.entries]))
        self.weights = read_weights(archive, manifest, studied) if manifest.current else []  # by game
        for place, arrays in enumerate(self.weights):
            seen = sum(int(studied.entries["moves"][part.entries].sum()) for part in manifest.parts_of(place))
            require(arrays["moves_studied"] == seen, "the weights do not fit the lessons")

    def _check_counts(self, listed: np.ndarray) -> None:
        require((listed["category"] < len(CATEGORIES)).all(), "a label is out of range")
        by_seat = np.array([[*map(made["seat"].tobytes().count, range(MAX_PLAYERS))] for made in self.moves])
        counts = by_seat.reshape(-1, MAX_PLAYERS)[listed["match"]] * (listed["labels"] != labels.NO_LABEL)
        require((counts == listed["moves"]).all() and counts.any(axis=1).all(), "a lesson miscounts its moves")


def _curves(given: dict[str, Any]) -> Curves:
    marks = bytes(whole(mark, 3) for mark in given["marks"][-metrics.WINDOW :])
    tallies = [[*map(whole, (x, n)), whole(t, n), whole(s, n)] for x, n, t, s in given["tallies"]]
    strengths = [(whole(x), checked_name(who), whole(n, 2**31 - 1), float(p)) for x, who, n, p in given["strengths"]]
    sound = len({x for x, *_ in tallies}) == len(tallies) and all(0 <= p <= n > 0 for *_, n, p in strengths)
    require(sound, "a curve makes no sense")
    counts = zip(given.get("distinct", [None] * len(strengths)), strengths, strict=True)
    distinct = [None if count is None else whole(count, n) for count, (*_, n, _) in counts]
    return Curves(marks, tallies, strengths, distinct)


def _lesson(given: dict[str, Any]) -> Lesson:
    source = Lesson.Source(given["source"])
    pace = float(given.get("pace", 1))
    require(0 < pace <= 1, "a number is out of range")
    return Lesson(
        title=checked_title(given["title"], 200),
        source=source,
        seed=whole(given["seed"], MAX_SEED),
        revision=bool(given["revision"]),
        searched=bool(given.get("searched")),
        pace=pace,
        teachers=[checked_title(name, 200) for name in given.get("teachers", [])[:MAX_TEACHERS]],
        checkpoint=source != Lesson.Source.TAUGHT,
        learned=moment(whole(given["learned"], format.MAX_TIME)),
        selected=True,
    )
