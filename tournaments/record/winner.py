"""Who won a round robin, as far as its matches can tell."""

from collections import Counter, defaultdict
from math import comb
from typing import Any

from common.wording import listed
from tournaments.record.results import scorecard_of
from tournaments.series.scorecard import Scorecard


def verdict(found: dict[str, Any]) -> str:
    """From `results`: a sentence that names the winner, or says that there is no clear one.

    It is empty unless all the players have met each other equally often at one game, since otherwise their scores
    cannot be compared. The winner's 95% interval must lie above everyone else's, with repeated games counted once.
    """
    sets = found["sets"]
    if found["state"] != "finished" or not _is_round_robin(sets):
        return ""
    cards: defaultdict[str, Scorecard] = defaultdict(Scorecard)
    evidence: Counter[str] = Counter()
    for each in sets:
        for player in each["players"]:
            cards[player["name"]] += scorecard_of(player)
            evidence[player["name"]] += each["distinct"] or each["matches"]
    ranges = {name: card.interval(evidence[name]) for name, card in cards.items()}
    best, *others = sorted(cards, key=lambda name: -cards[name].points)
    score = f"{cards[best].score:.0%}"
    if close := [name for name in others if ranges[name][1] >= ranges[best][0]]:
        return f"These matches cannot tell who is best. {best} scored {score}, but {listed(close)} may be as good."
    return f"{best} is the winner, with a score of {score}: too far ahead for luck to explain."


def _is_round_robin(sets: list[dict[str, Any]]) -> bool:
    if len({(each["game"], each["matches"]) for each in sets}) != 1 or not all(each["rated"] for each in sets):
        return False
    tables = Counter(frozenset(player["name"] for player in each["players"]) for each in sets)
    possible = comb(len(frozenset().union(*tables)), len(sets[0]["players"]))
    return len(tables) == possible and len(set(tables.values())) == 1
