"""A tournament's results, for its page and for the command line."""

from collections import defaultdict
from typing import Any

from django.db.models import Count, Prefetch, QuerySet

from common.intervals import wilson
from players.policies.forfeits import CAUSES
from tournaments.models import Match, Seat, Set, Tournament
from tournaments.series.scorecard import Scorecard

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
                "remote": bool(players) and players[entrant].is_remote,
                **_figures(sum(map(Scorecard, by_seat), Scorecard()), fresh),
                "by_seat": [_figures(Scorecard(counts), fresh) for counts in by_seat],
                "forfeits": {cause: row.forfeits.get(str(entrant), {}).get(cause, 0) for cause in CAUSES},
                "forfeit_reason": row.forfeits.get(str(entrant), {}).get("reason"),
                "cut_short": row.cut_short.get(str(entrant), 0),
            }
            for entrant, (name, by_seat) in enumerate(zip(names, row.outcomes, strict=True))
        ],
    }


def _figures(card: Scorecard, fresh: float) -> dict[str, Any]:
    """Wins, draws, losses and score, with intervals. `fresh` is the share of the matches that count as evidence."""
    evidence = fresh * card.matches
    intervals = {name: wilson(count, card.matches, evidence) for name, count in card.counts().items()}
    intervals["score"] = card.interval(evidence)
    return {**card.counts(), "score": card.score if card.matches else None, "intervals": intervals}


def scorecard_of(player: dict[str, Any]) -> Scorecard:
    """From one of a set's players in `results`."""
    return Scorecard([player["losses"], player["draws"], player["wins"]])


def crosstable(found: dict[str, Any]) -> dict[str, dict[str, tuple[float, int]]]:
    """From `results`: each player's points and matches at tables with each other one, best player first."""
    cards: dict[str, defaultdict[str, Scorecard]] = {}
    for each in found["sets"]:
        names = {player["name"] for player in each["players"]}
        for player in each["players"] if each["matches"] and each["rated"] else ():
            row = cards.setdefault(player["name"], defaultdict(Scorecard))
            for other in (*(names - {player["name"]}), ""):  # the empty name is the total
                row[other] += scorecard_of(player)
    ranked = sorted(cards, key=lambda name: -cards[name][""].score)
    return {name: {other: (card.points, card.matches) for other, card in cards[name].items()} for name in ranked}
