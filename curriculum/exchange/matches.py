"""The matches in an export, and how its lessons label them."""

import numpy as np

from curriculum.exchange import format
from curriculum.exchange.archive import Archive, reading, require
from curriculum.exchange.manifest import Manifest
from curriculum.study.entries import ENTRY
from games.outcomes import MAX_PLAYERS, WIN
from games.position import Position
from players.ai import context, labels
from players.policies.moves import MOVE


class StudiedMatches:
    """Reading checks every number's range. Checking a match against the rules is slower, and is done as it is taken."""

    def __init__(self, archive: Archive, manifest: Manifest) -> None:
        with reading("a match"):
            self.rows = archive.array("matches.npy", format.MATCH)
            self._moves = archive.array("moves.npy", MOVE)
            self._ends = np.cumsum(self.rows["length"], dtype=np.int64)
            require(self.rows["length"].sum() == len(self._moves), "the moves do not fit the matches")
            self._check_ranges(len(manifest.games))
            self._starts = [Position.start(game.engine) for game in manifest.games]
        with reading("a lesson"):
            self.entries = archive.array("entries.npy", ENTRY)
            self._check_entries(manifest)

    def moves_of(self, match: int) -> np.ndarray:
        row, end = self.rows[match], self._ends[match]
        made = self._moves[end - row["length"] : end]
        require(self._starts[row["game"]].allows(made["move"], made["seat"]), "a match has an illegal move")
        return made

    def _check_ranges(self, games: int) -> None:
        rows, moves = self.rows, self._moves
        in_range = (
            rows["game"] < games,
            (rows["played"] >= 0) & (rows["played"] <= format.MAX_TIME),
            rows["outcomes"] <= WIN,
            rows["contexts"] < (1 << (context.IMPULSE_BITS + context.FLAG_BITS * (MAX_PLAYERS - 1))),
            (moves["label"] >= labels.NO_LABEL) & (moves["label"] < labels.LABEL_COUNT),
            np.isfinite(moves["s_score"]) & np.isfinite(moves["seconds"]),
        )
        require(all(each.all() for each in in_range), "a match has a value out of range")

    def _check_entries(self, manifest: Manifest) -> None:
        entries = self.entries
        known = (entries["labels"] >= labels.NO_LABEL) & (entries["labels"] < labels.LABEL_COUNT)
        require(known.all(), "a label is out of range")
        listed = (entries["match"] >= 0) & (entries["match"] < len(self.rows))
        require(listed.all(), "a lesson does not fit its matches")
        expected = manifest.parts[-1].entries.stop if manifest.parts else 0
        require(len(entries) == expected, "the lessons do not fit the matches")
        games = self.rows["game"][entries["match"]]
        fits = all((games[part.entries] == part.game).all() for part in manifest.parts)
        require(fits, "a lesson does not fit its matches")
