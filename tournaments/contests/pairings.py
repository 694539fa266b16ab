"""Which matches a contest has, and which of them are still to be played."""

from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from tournaments.models import Contest, ContestMatch, Entry

PRACTICE_MATCHES_A_SEAT = 3  # against each reference bot


class Pairing(NamedTuple):
    opponent: Entry
    number: int  # of the match, within the pair


def round_size(contest: Contest) -> int:
    """In a round, a pair plays one opening from every way to seat the two of them."""
    seats = contest.game.rules.players
    return seats * (seats - 1)


def practice_matches(contest: Contest) -> int:
    """Against each reference bot."""
    return PRACTICE_MATCHES_A_SEAT * contest.game.rules.players


def practice_left(entry: Entry) -> list[Pairing]:
    bots = entry.contest.references()
    planned = [Pairing(bot, number) for number in range(practice_matches(entry.contest)) for bot in bots]
    return planned[entry.matches.filter(final=False).count() :]


def final_matches(contest: Contest) -> QuerySet[ContestMatch]:
    """Those that count in the latest final, whichever final played them."""
    in_the_field = Q(opponent__in_final=True) | Q(opponent__student=None)
    own = ContestMatch.objects.filter(entry__contest=contest, entry__in_final=True, final=True)
    return own.filter(in_the_field, number__lt=contest.matches)


def next_in_final(entry: Entry) -> list[Pairing]:
    """The matches that this entry's job has yet to play against its next opponent; none once it has played all."""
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
        return []
    other = contest.entries.get(pk=unfinished)
    done = set(played.filter(Q(entry=other) | Q(opponent=other)).values_list("number", flat=True))
    # A round's matches share their luck, and an agent is restarted before it meets any again. So they go seat by seat.
    size = round_size(contest)
    numbers = sorted(set(range(contest.matches)) - done, key=lambda number: (number % size, number))
    return [Pairing(other, number) for number in numbers]


def _plays(entry: Entry, other: Entry) -> bool:
    """Whether a pair's matches fall to this entry's job. About half do, and later entries change none of them."""
    if (entry.pk + other.pk) % 2:
        return entry.pk < other.pk
    return entry.pk > other.pk
