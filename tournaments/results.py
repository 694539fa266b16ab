"""A tournament's results, for its page and for the command line."""

from collections.abc import Sequence
from typing import Any

from common.intervals import wilson
from games.outcomes import DRAW, LOSE, WIN
from tournaments.models import Set, Tournament


def results(tournament: Tournament) -> dict[str, Any]:
    sets = tournament.full_sets()
    began, ended = tournament.started, tournament.last_recorded
    return {
        "name": tournament.name,
        "state": tournament.state,
        "type": tournament.type,
        "seed": tournament.seed,
        "failure": tournament.failure or None,
        "planned": sum(each.planned for each in sets),
        "matches": sum(each.recorded for each in sets),
        "moves": sum(each.moves for each in sets),
        "seconds": (ended - began).total_seconds() if began and ended else 0.0,
        "sets": [_set_results(each) for each in sets],
    }


def _set_results(row: Set) -> dict[str, Any]:
    players = [entrant.player for entrant in row.entrants.all()]
    repetitive = row.distinct is not None and row.recorded >= 20 and row.distinct < row.recorded / 4
    return {
        "game": row.game.name,
        "planned": row.planned,
        "matches": row.recorded,
        "opening": row.opening,
        "rated": len(set(players)) == len(players),
        "moves_a_match": row.moves / row.recorded if row.recorded else None,
        "seconds": row.seconds,
        "distinct": row.distinct,
        "advice": "Few of these games differ, so they say little. Use a longer opening." if repetitive else None,
        "players": [
            {
                "name": player.name,
                **_counts([sum(counts) for counts in zip(*by_seat, strict=True)]),
                "by_seat": [_counts(counts) for counts in by_seat],
            }
            for player, by_seat in zip(players, row.outcomes, strict=True)
        ],
    }


def _counts(by_outcome: Sequence[int]) -> dict[str, Any]:
    total, points = sum(by_outcome), by_outcome[WIN] + by_outcome[DRAW] / 2
    counts = {"wins": by_outcome[WIN], "draws": by_outcome[DRAW], "losses": by_outcome[LOSE]}
    intervals = {name: wilson(count, total) for name, count in {**counts, "score": points}.items()}
    return {**counts, "score": points / total if total else None, "intervals": intervals}


def crosstable(found: dict[str, Any]) -> dict[str, dict[str, tuple[float, int]]]:
    """From `results`: each player's points and matches at tables with each other one, best player first."""
    table: dict[str, dict[str, tuple[float, int]]] = {}
    for each in found["sets"]:
        names = {player["name"] for player in each["players"]}
        for player in each["players"] if each["matches"] and each["rated"] else ():
            row = table.setdefault(player["name"], {})
            for other in (*(names - {player["name"]}), ""):  # the empty name is the total
                points, matches = row.get(other, (0, 0))
                row[other] = points + player["wins"] + player["draws"] / 2, matches + each["matches"]
    return dict(sorted(table.items(), key=lambda item: -item[1][""][0] / item[1][""][1]))
