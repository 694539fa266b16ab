"""The match that a review's page is about, as one visitor may know it."""

from collections.abc import Sequence
from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse

from players.accounts.access import account_of
from players.models import Account, Player
from tournaments.contests import access, students
from tournaments.models import ContestMatch, LiveSeat, Match
from tournaments.playground.views.new_match import visitor_of
from tournaments.record.results import SEATS
from tournaments.review.reviewing import Played

YOU = "you"


class Subject(NamedTuple):
    played: Played
    address: str  # of its review
    replay: str
    names: Sequence[str]  # by seat, as they go in the middle of a sentence
    own: Sequence[int]  # the visitor's seats
    players: Sequence[Player | None]  # by seat, where the visitor may meet them again


def of_match(request: HttpRequest, pk: int) -> Subject:
    match = get_object_or_404(Match.objects.select_related("game").prefetch_related(SEATS), pk=pk)
    players = [seat.standing.player if seat.standing else None for seat in match.seats.all()]
    own = [seat.seat for seat in visitor_of(request).seats(LiveSeat.objects.filter(live__match=match))]
    if not own and (account := account_of(request)):
        own = [seat for seat, player in enumerate(players) if player and player.owner_id == account.pk]

    def name(seat: int) -> str:
        player = players[seat]
        if own == [seat] and (player is None or player.is_human):
            return YOU
        unique = player and players.count(player) == 1
        return str(player) if unique else f"{player or 'Guest'} ({match.game.engine.seat_name(seat)})"

    names = [*map(name, range(len(players)))]
    return Subject(Played.recorded(match), reverse("review", args=[pk]), match.get_absolute_url(), names, own, players)


def of_contest_match(account: Account, pk: int) -> Subject:
    match = get_object_or_404(ContestMatch.objects.select_related("entry__contest__game", "opponent"), pk=pk)
    contest = match.entry.contest
    entries = {match.seat: match.entry, match.opponent_seat: match.opponent}
    open_seats = [seat for seat, entry in entries.items() if access.may_open(account, contest, entry)]
    if not open_seats:
        raise PermissionDenied("Only its students, the contest's owner and Admins can see a contest's match.")
    listed = students.names(contest)
    seats = range(contest.game.rules.players)
    names = [access.shown_name(account, contest, entries[at], listed) if at in entries else "Random" for at in seats]
    own = [seat for seat in open_seats if entries[seat].student_id]
    address = reverse("contest-review", args=[pk])
    return Subject(Played.in_contest(match), address, match.get_absolute_url(), names, own, [None] * len(seats))
