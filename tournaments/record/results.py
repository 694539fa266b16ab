"""A tournament's results, for its page and for the command line."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Prefetch, QuerySet

from common.intervals import wilson
from games.outcomes import DRAW, LOSE, WIN
from players.policies.forfeits import CAUSES
from tournaments.models import Match, Seat, Set, Tournament

COUNTED_WHILE_RUNNING = 20_000  # until the end, only these first matches are searched for distinct games
SEATS = Prefetch("seats", Seat.objects.select_related("standing__player", "adviser").order_by("seat"))


def results(tournament: Tournament) -> dict[str, Any]:
    sets = tournament.full_sets()
    uncounted = [each.pk for each in sets if each.distinct is None and each.recorded and _repeats(each)]
    so_far = distinct_games(Match.objects.filter(set__in=uncounted, number__lt=COUNTED_WHILE_RUNNING))
    began, ended = tournament.started, tournament.last_recorded
    return {
        "name": tournament.name,
        "state": tournament.state,
        "type": tournament.type,
        "seed": tournament.seed,
        "failure": tournament.failure or None,
        "planned": sum(each.planned for each in sets),
        "matches": sum(each.recorded for each in sets),
        "played": sum(each.recorded for each in sets) + tournament.unrecorded(),
        "moves": sum(each.moves for each in sets),
        "seconds": (ended - began).total_seconds() if began and ended else 0.0,
        "sets": [_set_results(each, so_far.get(each.pk, 0), tournament.type) for each in sets],
    }


def distinct_games(matches: QuerySet[Match]) -> dict[int, int]:
    """By set, how many of these matches differ in their moves."""
    return dict(matches.values_list("set").annotate(Count("fingerprint", distinct=True)))


def _repeats(row: Set) -> bool:
    """Whether its players are deterministic, so that a game that comes again says nothing new."""
    return not any(entrant.player.kind.samples for entrant in row.entrants.all())


def _set_results(row: Set, distinct_so_far: int, kind: str) -> dict[str, Any]:
    players = [entrant.player for entrant in row.entrants.all()]
    names = [player.name for player in players] or [f"Seat {seat + 1}" for seat in range(len(row.outcomes))]
    fresh = min((row.distinct or distinct_so_far or 1) / row.recorded, 1) if row.recorded and _repeats(row) else 1
    advice = [*dict.fromkeys(filter(None, (player.kind.caveat(row.game) for player in players)))]
    if players and row.distinct is not None and row.recorded >= 20 and fresh < 1 / 4:
        advice.append("Few of these games differ, so they say little. Use a longer opening.")
    return {
        "game": row.game.name,
        "planned": row.planned,
        "matches": row.recorded,
        "opening": row.opening,
        "move_time": row.move_time,
        "rated": len(set(players)) == len(names) and kind != Tournament.Type.UNRATED,
        "moves_a_match": row.moves / row.recorded if row.recorded else None,
        "seconds": row.seconds,
        "distinct": row.distinct,
        "advice": " ".join(advice) or None,
        "players": [
            {
                "name": name,
                **_counts([sum(counts) for counts in zip(*by_seat, strict=True)], fresh),
                "by_seat": [_counts(counts, fresh) for counts in by_seat],
                "forfeits": {cause: row.forfeits.get(str(entrant), {}).get(cause, 0) for cause in CAUSES},
                "forfeit_reason": row.forfeits.get(str(entrant), {}).get("reason"),
            }
            for entrant, (name, by_seat) in enumerate(zip(names, row.outcomes, strict=True))
        ],
    }


def _counts(by_outcome: Sequence[int], fresh: float) -> dict[str, Any]:
    """Wins, draws, losses and score, with intervals. `fresh` is the share of the matches that count as evidence."""
    total, points = sum(by_outcome), by_outcome[WIN] + by_outcome[DRAW] / 2
    counts = {"wins": by_outcome[WIN], "draws": by_outcome[DRAW], "losses": by_outcome[LOSE]}
    intervals = {name: wilson(count, total, fresh * total) for name, count in {**counts, "score": points}.items()}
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
