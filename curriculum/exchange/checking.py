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
from players.ai import context, examples, forecasts, labels, metrics, rows, upgrades
from players.ai.algorithms import ALGORITHMS, checked_settings
from players.ai.training import LAST_SEEN_SLOTS, REVIEWED_SLOTS
from players.models import Player
from players.policies.moves import MOVE
from tournaments.models import Ending

MAX_GAMES, MAX_TEACHERS = 1_000, 100
UPGRADE_MATCHES = 2_000  # the last so many stand for all, in bringing an older export up to date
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
            same_learner = (2 if version == 1 else version) == self.learner.version  # 1 learned as 2 does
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
                game.arrays = self._weights(archive, place)
                if manifest["version"] >= 3:
                    game.arrays |= self._forecasts(archive, place) | self._draws(archive, place)
                else:
                    self._upgrade(place, check_sigmoids=version == 1)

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
        arrays["moves_studied"] = archive.array(format.weights_member(place, "moves_studied"), "<i8", ())
        seen = sum(int(taken["moves"].sum()) for _, taken in self._parts(place))
        require(arrays["moves_studied"] == seen, "the weights do not fit the lessons")
        return arrays

    def _forecasts(self, archive: Archive, place: int) -> dict[str, np.ndarray]:
        given = archive.array(format.weights_member(place, "forecast_labels"), "i1")
        shape = len(given), labels.LABEL_COUNT
        outputs = archive.array(format.weights_member(place, "forecast_outputs"), "<f4", shape)
        require(len(given) <= forecasts.MOST, "it has too many forecasts")
        require(((given >= 0) & (given < labels.LABEL_COUNT)).all(), "a label is out of range")
        require(np.isfinite(outputs).all(), "a forecast has an impossible number")
        return forecasts.Forecasts(outputs, given).saved()

    def _draws(self, archive: Archive, place: int) -> dict[str, np.ndarray]:
        draws = archive.array(format.weights_member(place, "draws"), "<f8")
        require(len(draws) <= rows.width(self.games[place].engine), "draws has the wrong shape")
        require((np.abs(draws) < 1e9).all(), "draws has an impossible number")
        return {"draws": draws}

    def _parts(self, place: int) -> list[tuple[Lesson, np.ndarray]]:
        return [(lesson, taken) for lesson, parts in self.lessons for game, taken in parts if game == place]

    def _upgrade(self, place: int, check_sigmoids: bool) -> None:
        game, parts = self.games[place], self._parts(place)
        if searched := [entry for lesson, taken in parts if lesson.searched for entry in taken]:
            matches = [(self.moves[entry["match"]], entry["labels"].tolist()) for entry in searched[-UPGRADE_MATCHES:]]
            game.arrays["draws"] = upgrades.draw_weights(matches)
        if check_sigmoids:
            last = [entry for _, taken in parts for entry in taken][-UPGRADE_MATCHES:]
            studied = examples.joined([examples.examples_of(game.engine, self._studied(entry)) for entry in last])
            game.arrays["calibration"] = upgrades.checked_sigmoids(game.engine, self.settings, game.arrays, studied)

    def _studied(self, entry: np.void) -> examples.Studied:
        match, made = self.matches[entry["match"]], self.moves[entry["match"]]
        return examples.Studied(made["move"], match["contexts"], entry["labels"].tolist(), 0)
