"""What an export's manifest says of the AI, its games and its lessons: all that it takes to read the weights."""

from typing import Any, NamedTuple

from common.names import checked_name
from curriculum.exchange.archive import Archive, reading, require
from games import registry
from games.interface import Game
from players.ai.algorithms import ALGORITHMS, checked_settings

MAX_GAMES = 1_000
_TAUGHT = "taught"  # a lesson's source, for continuous learning


class StudiedGame(NamedTuple):
    name: str
    family: str
    engine: Game


class LessonPart(NamedTuple):
    lesson: int  # its place in the manifest
    game: int  # likewise
    entries: slice  # of entries.npy
    searched: bool
    taught: bool


def whole(value: Any, high: int = 2**53) -> int:
    require(type(value) is int and 0 <= value <= high, "a number is out of range")
    return int(value)


class Manifest:
    def __init__(self, archive: Archive) -> None:
        given = archive.manifest
        self.version: int = given["version"]
        with reading("the player"):
            player = given["player"]
            self.name = checked_name(player["name"])
            self.settings = checked_settings(player["algorithm"], **player["sliders"])
            self.learner = ALGORITHMS[self.settings.algorithm]
            self.learner_version = whole(given["learner_version"])
        with reading("a game"):
            require(len(given["games"]) <= MAX_GAMES, "it has too many games")
            self.games = [*map(_game, given["games"])]
            require(len({game.engine.rules for game in self.games}) == len(self.games), "a game comes twice")
            self.current = self._is_current(given["games"])  # whether this release can use its weights
        with reading("a lesson"):
            self.parts = self._parts(given["lessons"])

    def parts_of(self, game: int) -> list[LessonPart]:
        return [part for part in self.parts if part.game == game]

    def _is_current(self, games: list[dict[str, Any]]) -> bool:
        learned_as = 2 if self.learner_version == 1 else self.learner_version  # 1 learned as 2 does
        same_features = all(
            registry.FAMILIES[game["family"]].features_version == game.get("features_version", 1) for game in games
        )
        return learned_as == self.learner.version and same_features

    def _parts(self, lessons: list[dict[str, Any]]) -> list[LessonPart]:
        parts = []
        start = 0
        for place, lesson in enumerate(lessons):
            for game, count in lesson["parts"]:
                require(whole(count) > 0 and whole(game) < len(self.games), "a lesson does not fit its matches")
                entries = slice(start, start + count)
                parts.append(
                    LessonPart(place, game, entries, bool(lesson.get("searched")), lesson["source"] == _TAUGHT)
                )
                start += count
        require(len({part.game for part in parts}) == len(self.games), "the lessons do not fit the matches")
        return parts


def _game(given: dict[str, Any]) -> StudiedGame:
    engine = registry.load(registry.read_rules(given["family"], given["rules"]))
    return StudiedGame(checked_name(given["name"]), given["family"], engine)
