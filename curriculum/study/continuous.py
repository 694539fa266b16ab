"""Continuous learning: note the matches that an AI is to learn from, as they end. `teaching` learns them."""

from collections.abc import Sequence
from typing import Any

from common import jobs
from curriculum.models import Experience
from games.outcomes import LOSE
from players.models import LEARN_FROM_PLAY, Player
from tournaments.models import LiveMatch, LiveSeat, Tournament

GUEST = "a guest"


def after_match(live: LiveMatch, seats: Sequence[LiveSeat], outcomes: Sequence[int], **_: Any) -> None:
    people = [seat.player for seat in seats if seat.is_human]
    for ai in {seat.player for seat in seats if seat.player and _learns(seat.player)}:
        if _wants(ai, seats, outcomes) and _all_may_teach(ai, people):
            names = sorted({person.name if person else GUEST for person in people})
            Experience.objects.create(ai=ai, match=live.match_id or 0, teachers=names, watched=True)
        resume(ai)  # in any case, since an earlier match may now have its verdict


def untaught(seats: Sequence[LiveSeat], outcomes: Sequence[int]) -> list[Player]:
    """The AIs that would learn from a match, if its people were allowed to teach them."""
    people = [seat.player for seat in seats if seat.is_human]
    learners = dict.fromkeys(seat.player for seat in seats if seat.player and _learns(seat.player))
    return [ai for ai in learners if _wants(ai, seats, outcomes) and not _all_may_teach(ai, people)]


def after_tournament(tournament: Tournament, players: Sequence[Player], **_: Any) -> None:
    """Whoever set a tournament up is its teacher. One that nobody owns comes from whoever keeps the site."""
    owner = tournament.owner
    for ai in filter(_learns, players):
        if (owner is None or _may_teach(ai, owner.pk)) and not ai.lessons.filter(tournament=tournament).exists():
            Experience.objects.create(ai=ai, tournament=tournament, match=0, teachers=[tournament.name])
        resume(ai)


def resume(ai: Player) -> None:
    """Have the workers learn what is waiting, if anything is."""
    if ai.experiences.exclude(state=Experience.State.DONE).exists():
        jobs.request(jobs.Work(LEARN_FROM_PLAY, ai.pk))


def _learns(player: Player) -> bool:
    return player.continuous != Player.Continuous.OFF


def _wants(ai: Player, seats: Sequence[LiveSeat], outcomes: Sequence[int]) -> bool:
    lost = any(seat.player == ai and outcome == LOSE for seat, outcome in zip(seats, outcomes, strict=True))
    return lost or ai.continuous == Player.Continuous.ON


def _all_may_teach(ai: Player, people: Sequence[Player | None]) -> bool:
    return all(_may_teach(ai, person.owner_id if person else None) for person in people)


def _may_teach(ai: Player, account: int | None) -> bool:
    """`account` is None for a guest."""
    if ai.teachers == Player.Teachers.ANYONE:
        return True
    return account is not None and (ai.teachers == Player.Teachers.SIGNED_IN or account == ai.owner_id)
