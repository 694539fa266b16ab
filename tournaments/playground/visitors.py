"""Whoever makes a request, and the seats that are theirs."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from players.models import Account
from tournaments.models import LiveMatch, LiveSeat
from tournaments.playground import clock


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
        held = Q(guest=self.guest) if self.guest else Q(pk=0)
        if self.account:
            held |= Q(player__in=self.account.humans())
        seats = LiveSeat.objects.filter(held)
        found = LiveMatch.objects.filter(match=None, pk__in=seats.values("live")).select_related("game")
        to_move = Exists(seats.filter(live=OuterRef("pk"), seat=F("live__mover")))
        late = Q(deadline__lt=clock.now(), deadline__gt=clock.RUNNING_SINCE)
        return found.annotate(their_move=to_move, late=late).defer("moves").order_by("-last_moved")
