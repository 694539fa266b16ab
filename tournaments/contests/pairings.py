"""Which matches a contest has, and which of them are still to be played."""

from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from tournaments.models import Contest, ContestMatch, Entry

PRACTICE_MATCHES_A_SEAT = 3  # against each reference bot
MOST_LINED_UP = 500  # of a pair's matches at a time


class Missing(NamedTuple):
    opponent: int  # the id of an entry
    numbers: list[int]  # of matches, within the pair


def round_size(contest: Contest) -> int:
    """In a round, a pair plays one opening from every way to seat the two of them."""
    seats = contest.game.rules.players
    return seats * (seats - 1)


def practice_matches(contest: Contest) -> int:
    """Against each reference bot."""
    return PRACTICE_MATCHES_A_SEAT * contest.game.rules.players


def practice_left(entry: Entry) -> list[int]:
    """The numbers of its unplayed practice matches, in a series that takes the reference bots in turn."""
    bots = [bot.pk for bot in entry.contest.references()]
    played = entry.matches.filter(final=False).values_list("number", "opponent")
    done = {number * len(bots) + bots.index(bot) for number, bot in played}
    return sorted(set(range(practice_matches(entry.contest) * len(bots))) - done)


def final_matches(contest: Contest) -> QuerySet[ContestMatch]:
    """Those that count in the latest final, whichever final played them."""
    in_the_field = Q(opponent__in_final=True) | Q(opponent__student=None)
    own = ContestMatch.objects.filter(entry__contest=contest, entry__in_final=True, final=True)
    return own.filter(in_the_field, number__lt=contest.matches)


def next_in_final(entry: Entry) -> Missing | None:
    """The matches that this entry's job has yet to play against its next opponent; None once it has played all."""
    contest = entry.contest
    others = [other for other in contest.entries.filter(in_final=True, loads=True) if _plays(entry, other)]
    played = final_matches(contest).filter(Q(entry=entry) | Q(opponent=entry))
    counts = dict.fromkeys([other.pk for other in [*contest.references(), *others]], 0)
    for own, opponent, count in played.values_list("entry", "opponent").annotate(Count("pk")):
        other_id = opponent if own == entry.pk else own
        if other_id in counts:
            counts[other_id] += count
    unfinished = next((other_id for other_id, count in counts.items() if count < contest.matches), None)
    if unfinished is None:
        return None
    done = set(played.filter(Q(entry=unfinished) | Q(opponent=unfinished)).values_list("number", flat=True))
    # A round's matches share their luck, and an agent is restarted before it meets any again. So they go seat by seat.
    size = round_size(contest)
    numbers = sorted(set(range(contest.matches)) - done, key=lambda number: (number % size, number))
    return Missing(unfinished, numbers[:MOST_LINED_UP])


def _plays(entry: Entry, other: Entry) -> bool:
    """Whether a pair's matches fall to this entry's job. About half do, and later entries change none of them."""
    if (entry.pk + other.pk) % 2:
        return entry.pk < other.pk
    return entry.pk > other.pk
