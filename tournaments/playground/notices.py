"""Telling everyone at a match of the latest event that the board does not show, such as a declined offer.

`LiveMatch.notice` holds the event, the seat that brought it about, the kind of offer if it concerns one, and how many
moves had been made.
"""

from collections.abc import Sequence
from typing import Any

from django.db import models

from tournaments.models import LiveMatch, LiveSeat

_OFFERS = {"draw": "the offer of a draw", "undo": "the request to undo", "clock": "the request to stop the clock"}


class Event(models.TextChoices):
    DECLINED = "declined", "{who} declined {offer}. The match goes on as it was."
    WITHDRAWN = "withdrawn", "{who} withdrew {offer}. The match goes on as it was."
    LAPSED = "lapsed", "{who} moved, so {offer} has lapsed."
    UNDONE = "undone", "{who} took back a move. The match is unrated."
    CLOCK_STOPPED = "clock-stopped", "{who} had the clock stopped. The match is unrated."
    CLOCK_STARTED = "clock-started", "{who} started the clock again. The match stays unrated."
    SELECTION_PLAYED = "selection-played", "{who} ran out of time, so the selected move was played."
    ADVISER_MOVED = "adviser-moved", "{who} ran out of time, so the advising bot moved."
    STUCK = "stuck", "{who} cannot be run just now, by no fault of its own. The match is unrated."
    REMATCH_ASKED = "rematch-asked", "{who} asked for a rematch."
    REMATCH_CANCELLED = "rematch-cancelled", "{who} called off the rematch. No rating has changed."


def notice(event: Event, seat: int, at: int = 0, offer: str = "") -> dict[str, Any]:
    return {"event": event.value, "seat": seat, "at": at, "offer": offer}


def words(live: LiveMatch, reader: LiveSeat, names: Sequence[str]) -> str | None:
    """The notice as a sentence. During a match, it stands until its reader next chooses a move."""
    told = live.notice
    if not told or (not live.match_id and reader.last_choice >= told["at"]):
        return None
    return Event(told["event"]).label.format(who=names[told["seat"]], offer=_OFFERS.get(told["offer"]))
