"""Everything in an export, checked before any of it reaches a kernel or the database."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from common.names import checked_name, checked_title
from common.seeds import MAX_SEED
from curriculum.exchange import format
from curriculum.exchange.archive import Archive, reading, require
from curriculum.exchange.writing import EPOCH
from curriculum.models import CATEGORIES, Lesson
from curriculum.study import entries
from games import registry
from games.interface import Game
from games.outcomes import MAX_PLAYERS, WIN
from games.position import Position
from players.ai import context, examples, labels, metrics, rows, sampling, targets
from players.ai.algorithms import ALGORITHMS, checked_settings
from players.ai.training import LAST_SEEN_SLOTS, REVIEWED_SLOTS, Training
from players.models import Player
from players.policies.moves import MOVE
from players.weights import UNCHECKED_CALIBRATION
from tournaments.models import Ending

MAX_GAMES, MAX_TEACHERS = 1_000, 100
MAX_TIME = 2**32 * 10**6 - 1  # Faith keeps seconds in 32 bits


@dataclass
class StudiedGame:
    name: str
    family: str
    engine: Game
    marks: bytes
    tallies: list[list[int]]
    strengths: list[tuple[int, str, int, float]]
    distinct: list[int | None]  # by point of Strength
    arrays: dict[str, np.ndarray] = field(default_factory=dict)  # empty if they are another learner version's


def moment(microseconds: int) -> datetime:
    return EPOCH + timedelta(microseconds=microseconds)


def _whole(value: Any, high: int = 2**53) -> int:
    require(type(value) is int and 0 <= value <= high, "a number is out of range")
    return int(value)


class Contents:
    def __init__(self, archive: Archive) -> None:
        manifest = archive.manifest
        with reading("the player"):
            player = manifest["player"]
            self.name, self.avatar = checked_name(player["name"]), _whole(player["avatar"], 2**31 - 1)
            self.settings = checked_settings(player["algorithm"], **player["sliders"])
            self.continuous = Player.Continuous(player.get("continuous", Player.Continuous.OFF))
            version = _whole(manifest["learner_version"])
            self.learner = ALGORITHMS[self.settings.algorithm]
        with reading("a game"):
            require(len(manifest["games"]) <= MAX_GAMES, "it has too many games")
            self.games = [self._game(each) for each in manifest["games"]]
            stamps = [(each.get("features_version", 1), each["family"]) for each in manifest["games"]]
            same_learner = version + (version == UNCHECKED_CALIBRATION) == self.learner.version
            self.current = same_learner and all(registry.FAMILIES[key].features_version == n for n, key in stamps)
            require(len({game.engine.rules for game in self.games}) == len(self.games), "a game comes twice")
        with reading("a match"):
            self.matches, moves = archive.array("matches.npy", format.MATCH), archive.array("moves.npy", MOVE)
            require(self.matches["length"].sum() == len(moves), "the moves do not fit the matches")
            self.moves = np.split(moves, np.cumsum(self.matches["length"], dtype=np.int64))[:-1]
            self._check_matches(moves)
        with reading("a lesson"):
            self.lessons = self._lessons(manifest["lessons"], archive.array("entries.npy", entries.ENTRY))
        for place, game in enumerate(self.games if self.current else ()):
            with reading(f"what it learned of {game.name}"):
                game.arrays = self._weights(archive, place) | self._sample(place, archive)
                if version != self.learner.version:
                    (training := Training(game.engine, self.settings, game.arrays)).repair_calibration()
                    game.arrays["calibration"] = training.calibration

    def _game(self, given: dict[str, Any]) -> StudiedGame:
        engine = registry.load(registry.read_rules(given["family"], given["rules"]))
        marks = bytes(_whole(mark, 3) for mark in given["marks"][-metrics.WINDOW :])
        tallies = [[*map(_whole, (x, n)), _whole(t, n), _whole(s, n)] for x, n, t, s in given["tallies"]]
        strengths = [
            (_whole(x), checked_name(who), _whole(n, 2**31 - 1), float(p)) for x, who, n, p in given["strengths"]
        ]
        sound = len({x for x, *_ in tallies}) == len(tallies) and all(0 <= p <= n > 0 for *_, n, p in strengths)
        require(sound, "a curve makes no sense")
        counts = zip(given.get("distinct", [None] * len(strengths)), strengths, strict=True)
        distinct = [None if count is None else _whole(count, n) for count, (*_, n, _) in counts]
        return StudiedGame(checked_name(given["name"]), given["family"], engine, marks, tallies, strengths, distinct)

    def _check_matches(self, moves: np.ndarray) -> None:
        matches = self.matches
        in_range = (
            (matches["played"] >= 0) & (matches["played"] <= MAX_TIME),
            matches["outcomes"] <= WIN,
            matches["contexts"] < 1 << context.IMPULSE_BITS + context.FLAG_BITS * (MAX_PLAYERS - 1),
            np.isin(matches["ending"], [ending.encode() for ending in Ending.values]),
            (moves["label"] >= labels.NO_LABEL) & (moves["label"] < labels.LABEL_COUNT),
            np.isfinite(moves["s_score"]) & np.isfinite(moves["seconds"]),
        )
        require(all(each.all() for each in in_range), "a match has a value out of range")
        starts = [Position.start(game.engine) for game in self.games]
        for game, made in zip(matches["game"].tolist(), self.moves, strict=True):
            require(starts[game].allows(made["move"], made["seat"]), "a match has an illegal move")

    def _lessons(self, given: list[Any], listed: np.ndarray) -> list[tuple[Lesson, list[tuple[int, np.ndarray]]]]:
        in_range = (listed["match"] >= 0, listed["category"] < len(CATEGORIES), listed["labels"] >= labels.NO_LABEL)
        require(all(map(np.all, (*in_range, listed["labels"] < labels.LABEL_COUNT))), "a label is out of range")
        by_seat = np.array([[*map(made["seat"].tobytes().count, range(MAX_PLAYERS))] for made in self.moves])
        counts = by_seat.reshape(-1, MAX_PLAYERS)[listed["match"]] * (listed["labels"] != labels.NO_LABEL)
        require((counts == listed["moves"]).all() and counts.any(axis=1).all(), "a lesson miscounts its moves")
        lessons, start = [], 0
        for each in given:
            parts = []
            for game, count in each["parts"]:
                taken, start = listed[start : start + _whole(count)], start + count
                fits = len(taken) == count > 0 and (self.matches["game"][taken["match"]] == _whole(game)).all()
                require(fits, "a lesson does not fit its matches")
                parts.append((game, taken))
            lesson = Lesson(title=checked_title(each["title"], 200), source=Lesson.Source(each["source"]))
            lesson.seed, lesson.revision = _whole(each["seed"], MAX_SEED), bool(each["revision"])
            lesson.searched, lesson.pace = bool(each.get("searched")), float(each.get("pace", 1))
            lesson.teachers = [checked_title(name, 200) for name in each.get("teachers", [])[:MAX_TEACHERS]]
            lesson.checkpoint = lesson.source != Lesson.Source.TAUGHT
            require(0 < lesson.pace <= 1, "a number is out of range")
            lesson.learned, lesson.selected = moment(_whole(each["learned"], MAX_TIME)), True
            lessons.append((lesson, parts))
        studied = {game for _, parts in lessons for game, _ in parts}
        require(start == len(listed) and len(studied) == len(self.games), "the lessons do not fit the matches")
        return lessons

    def _weights(self, archive: Archive, place: int) -> dict[str, np.ndarray]:
        learner = self.learner(self.settings.parameters, rows.width(self.games[place].engine))
        forms = {name: (learner.dtype, shape) for name, shape in learner.shapes().items()}
        forms["calibration"] = "<f8", (labels.LABEL_COUNT * learner.calibrated, 2)
        arrays = {name: archive.array(format.weights_member(place, name), *form) for name, form in forms.items()}
        for name, array in arrays.items():
            require(learner.is_possible(name, array), f"{name} has an impossible number")
        arrays["last_seen"] = archive.array(format.weights_member(place, "last_seen"), "<u4", (LAST_SEEN_SLOTS, 2))
        if any(lesson.source == Lesson.Source.TAUGHT and place in dict(parts) for lesson, parts in self.lessons):
            arrays["reviewed"] = archive.array(format.weights_member(place, "reviewed"), "<u4", (REVIEWED_SLOTS, 3))
        arrays["oldest"] = archive.array(format.weights_member(place, "oldest"), "<i8", ())
        require(0 <= arrays["oldest"] < 2**32, "a time is out of range")
        return arrays

    def _sample(self, place: int, archive: Archive) -> dict[str, np.ndarray]:
        """The calibrator's sample, drawn as the lessons drew it."""
        sample, seen, game = None, 0, self.games[place].engine
        for lesson, parts in self.lessons:
            for taken in (taken for studied, taken in parts if studied == place):
                matches = (self._studied(game, lesson, entry) for entry in taken) if self.learner.calibrated else ()
                counted = seen
                for chunk in examples.chunks(game, matches):
                    sample, counted = sampling.extended(sample, chunk, counted, lesson.seed), counted + len(chunk.moves)
                seen += int(taken["moves"].sum())
        claimed = archive.array(format.weights_member(place, "moves_studied"), "<i8", ())
        require(claimed == seen, "the weights do not fit the lessons")
        return (sampling.save(sample) if sample else {}) | {"moves_studied": claimed}

    def _studied(self, game: Game, lesson: Lesson, entry: np.void) -> examples.Studied:
        match, made = self.matches[entry["match"]], self.moves[entry["match"]]
        time, seed = int(match["played"]) // 10**6, lesson.seed if lesson.searched else None
        return targets.studied(game.rules, made, match["contexts"], entry["labels"].tolist(), time, seed)
