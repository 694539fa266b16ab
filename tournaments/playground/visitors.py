"""Whoever makes a request, and the seats that are theirs."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from games.outcomes import MAX_PLAYERS
from players.models import Account, humans_of
from tournaments.models import Augmentation, LiveMatch, LiveSeat, Seat
from tournaments.playground import clock
from tournaments.record import history

_UNPLAYED = Q(clock_stopped=True, rated=True)  # see `LiveMatch.unplayed`


@dataclass(frozen=True)
class Visitor:
    account: Account | None = None
    guest: str = ""  # the secret in their session; a user has one too, for friends at their screen

    def holds(self, seat: LiveSeat) -> bool:
        mine = (self.guest, str(self.account.pk) if self.account else "")
        return seat.is_human and not seat.is_free and seat.holder in mine

    def seats(self, among: Iterable[LiveSeat]) -> list[LiveSeat]:
        return [seat for seat in among if self.holds(seat)]

    def unfinished(self) -> QuerySet[LiveMatch]:
        """Their matches, the latest first, each with whether it is `their_move` and whether it is `late`."""
        seats = _seats(*self._holder)
        found = LiveMatch.objects.filter(match=None, pk__in=seats.values("live")).exclude(_UNPLAYED)
        void = Q(mover=None, waiting=False, rated=False) & ~Q(game__fault="")
        found = found.exclude(void).select_related("game")
        to_move = Exists(seats.filter(live=OuterRef("pk"), seat=F("live__mover")))
        late = Q(deadline__lt=clock.now(), deadline__gt=clock.RUNNING_SINCE)
        return found.annotate(their_move=to_move, late=late).defer("moves").order_by("-last_moved")

    def unplayed(self) -> QuerySet[LiveMatch]:
        """The boards that they have opened and never moved on."""
        return LiveMatch.objects.filter(_UNPLAYED, match=None, pk__in=_seats(*self._holder).values("live"))

    def finished(self, count: int) -> list[Seat]:
        """Their seats in their latest finished matches."""
        seats = _seats(*self._holder).exclude(live__match=None).order_by("-live__match", "seat")
        latest = seats.values_list("live__match", "seat")[: count * MAX_PLAYERS]
        seat_by_match = dict(reversed(latest))  # at a shared screen, their first
        wanted = sorted(seat_by_match, reverse=True)[:count]
        return [seat for seat in history.seats_in(wanted) if seat.seat == seat_by_match[seat.match_id]]

    def abandoned(self) -> list[uuid.UUID]:
        """Their matches in which a person without an adviser has let the time run out."""
        alone = {"live__seats__seat": F("live__mover"), "live__seats__augmentation": Augmentation.ALONE}
        return list(
            _seats(*self._holder).filter(live__deadline__lt=clock.now(), **alone).values_list("live", flat=True)
        )

    @property
    def _holder(self) -> tuple[str, int]:
        """A secret and an account's id, with something that no seat has in place of a missing one."""
        return self.guest or "-", self.account.pk if self.account else 0


def _seats(guest: str, account: int) -> QuerySet[LiveSeat]:
    return LiveSeat.objects.filter(Q(guest=guest) | Q(player__in=humans_of(account)))
