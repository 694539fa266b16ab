"""Who won a round robin, as far as its matches can tell."""

from collections import Counter
from math import comb
from typing import Any

from common.intervals import wilson
from common.wording import listed


def verdict(found: dict[str, Any]) -> str:
    """From `results`: a sentence that names the winner, or says that there is no clear one.

    It is empty unless all the players have met each other equally often at one game, since otherwise their scores
    cannot be compared. The winner's 95% interval must lie above everyone else's, with repeated games counted once.
    """
    sets = found["sets"]
    if found["state"] != "finished" or not _is_round_robin(sets):
        return ""
    points, matches, evidence = Counter[str](), Counter[str](), Counter[str]()
    for each in sets:
        for player in each["players"]:
            points[player["name"]] += player["wins"] + player["draws"] / 2
            matches[player["name"]] += each["matches"]
            evidence[player["name"]] += each["distinct"] or each["matches"]
    ranges = {name: wilson(points[name], matches[name], evidence[name]) for name in matches}
    best, *others = sorted(matches, key=lambda name: -points[name])
    score = f"{points[best] / matches[best]:.0%}"
    if close := [name for name in others if ranges[name][1] >= ranges[best][0]]:
        return f"These matches cannot tell who is best. {best} scored {score}, but {listed(close)} may be as good."
    return f"{best} is the winner, with a score of {score}: too far ahead for luck to explain."


def _is_round_robin(sets: list[dict[str, Any]]) -> bool:
    if len({(each["game"], each["matches"]) for each in sets}) != 1 or not all(each["rated"] for each in sets):
        return False
    tables = Counter(frozenset(player["name"] for player in each["players"]) for each in sets)
    possible = comb(len(frozenset().union(*tables)), len(sets[0]["players"]))
    return len(tables) == possible and len(set(tables.values())) == 1
