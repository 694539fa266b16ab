"""Start a match in the playground, join one, or arrange a rematch."""

import random
import uuid
from collections.abc import Sequence

import numpy as np
from django.db import transaction
from django.db.models import F

from common.errors import Refusal
from common.jobs import heartbeats
from common.names import name_key
from common.seeds import chosen_seed
from games.models import RuleSet
from games.position import Position
from players import directory
from players.ai.labels import NO_LABEL
from players.models import RANDOM, Player
from players.policies import catalogue
from players.policies.moves import MOVE
from tournaments.arithmetic import schedule
from tournaments.models import Augmentation, LiveMatch, LiveSeat
from tournaments.playground import clock
from tournaments.playground.budget import SearchBudget
from tournaments.playground.match import PlaygroundMatch, Stale, key_of
from tournaments.playground.notices import Event, notice
from tournaments.playground.visitors import Visitor
from tournaments.record import standings, story

Participant = Player | str  # a bot, a person, or a guest's secret
_FORFEITS_A_REQUEST = 3


def begin(
    game: RuleSet,
    person: Participant,
    opponents: Sequence[Participant | None],
    adviser: Player | None = None,
    seat: int | None = None,
    augmentation: Augmentation | None = None,
    budget: SearchBudget | None = None,
    unhurried: bool = False,
) -> LiveMatch:
    """Seat a person among others. People among those share their screen, and None is a seat for whoever has the link.

    Seats are drawn unless the person asks for one. With an adviser, they are Reviewing unless they say otherwise.
    If they are `unhurried`, the clock waits for their first move.
    """
    game.check_players(len(opponents) + 1)
    if seat is not None and not 0 <= seat <= len(opponents):
        raise Refusal(f"{game} has {len(opponents) + 1} seats, so you cannot take seat {seat + 1}.")
    own = _seat_for(person, adviser, augmentation)
    others = [_seat_for(other) for other in opponents]
    for other in others:
        if other.player and other.is_human and other.holder != own.holder:
            raise Refusal(f"{other.player} is not one of your players. Send them a link instead.")
    live = LiveMatch(game=game, seed=chosen_seed(), clock_stopped=unhurried)
    draw = random.Random(live.seed)
    draw.shuffle(others)
    others.insert(draw.randint(0, len(others)) if seat is None else seat, own)
    _create(live, others)
    return PlaygroundMatch.read(live.pk, budget).live


def begin_after(game: RuleSet, moves: Sequence[int], person: Participant, bots: Sequence[Player]) -> LiveMatch:
    """Seat a person at the mover's side of the position after these moves. The match is unrated, and has no clock."""
    made = np.zeros(len(moves), MOVE)
    made["move"] = moves
    made["label"] = NO_LABEL
    start = Position.start(game.engine)
    made["seat"] = story.movers(start, moves)
    seats = [*map(_seat_for, bots)]
    seats.insert(start.after(moves).mover or 0, _seat_for(person))
    live = LiveMatch(game=game, seed=chosen_seed(), moves=made.tobytes(), rated=False, clock_stopped=True)
    _create(live, seats)
    return live


def join(
    pk: uuid.UUID, seat: int | None, person: Participant, adviser: Player | None, augmentation: Augmentation | None
) -> None:
    """Take a free seat: the one that was on offer or, if another has got there first, the next."""
    joining = _seat_for(person, adviser, augmentation)
    with transaction.atomic():
        live, seats = _locked(pk)
        if any(each.seat == seat and each.holder == joining.holder and each.is_human for each in seats):
            return  # a repeated request
        if joining.player and any(each.player == joining.player for each in seats):
            raise Refusal(f"{joining.player} already has a seat in this match.")
        free = next((each for each in seats if each.is_free), None)
        if free is None:
            raise Stale("Every seat has been taken. You can watch.")
        _check(joining, live.game)
        joining.pk = free.pk
        joining.live = live
        joining.seat = free.seat
        seats[free.seat] = joining
        _seat(live, seats)


def rematch(pk: uuid.UUID, visitor: Visitor) -> LiveMatch:
    """Arrange a rematch, with each player one seat on. Those at other screens have their seats kept for them."""
    for player in Player.objects.filter(pk__in=LiveSeat.objects.filter(live=pk).values("player")):
        player.kind.catch_up()
    with transaction.atomic():
        earlier, seats = _locked(pk)
        if not earlier.match_id:
            raise Refusal("The match is not over yet.")
        if earlier.rematch is None:
            again = [
                _seat_for(seat.player or seat.guest, seat.adviser, Augmentation(seat.augmentation))
                for seat in seats[-1:] + seats[:-1]
            ]
            for seat in again:
                seat.taken = visitor.holds(seat) or not seat.is_human
            earlier.rematch = LiveMatch(game=earlier.game, seed=chosen_seed())
            _create(earlier.rematch, again)
            asked = notice(Event.REMATCH_ASKED, visitor.seats(seats)[0].seat) if earlier.rematch.waiting else {}
            LiveMatch.objects.filter(pk=pk).update(rematch=earlier.rematch, notice=asked, version=F("version") + 1)
    sit_down(earlier.rematch.pk, visitor)  # in a transaction of its own, so that no request holds both matches
    return earlier.rematch


@transaction.atomic
def sit_down(pk: uuid.UUID, visitor: Visitor) -> None:
    """Take the seats that have been kept for this visitor."""
    live, seats = _locked(pk)
    if live.waiting:
        for seat in visitor.seats(seats):
            seat.taken = True
        _seat(live, seats)


@transaction.atomic
def cancel(pk: uuid.UUID, visitor: Visitor) -> LiveMatch | None:
    """Drop a match that waits for someone to take a seat or to see its start, or for a worker when none runs.

    Returns the match that it was a rematch of.
    """
    live, seats = _locked(pk)
    mover = None if live.mover is None else seats[live.mover]
    if not (live.waiting or (mover and (not mover.saw_start or is_stranded(mover)))):
        raise Stale("The match has begun, so it cannot be cancelled.")
    if earlier := rematched(live):
        cancelled = notice(Event.REMATCH_CANCELLED, visitor.seats(earlier.seats.all())[0].seat)
        LiveMatch.objects.filter(pk=earlier.pk).update(notice=cancelled, version=F("version") + 1)
    live.delete()
    return earlier


def is_stranded(seat: LiveSeat) -> bool:
    """Whether only a worker may move for this seat, and none is running; or its player is remote, and away."""
    return seat.needs_worker and (is_away(seat) or not heartbeats.alive().exists())


def is_away(seat: LiveSeat) -> bool:
    return seat.player is not None and seat.player.is_remote and not seat.player.connection.is_connected


def rematched(live: LiveMatch) -> LiveMatch | None:
    """The match that this is a rematch of."""
    return LiveMatch.objects.filter(rematch=live).first()


def forfeit_abandoned(visitor: Visitor, budget: SearchBudget | None = None) -> None:
    """Record the losses on time of a visitor who walked away. A match with an adviser waits, since it would move."""
    for pk in visitor.abandoned()[:_FORFEITS_A_REQUEST]:
        PlaygroundMatch.read(pk, budget)


def suggested(game: RuleSet, bots: Sequence[Player]) -> str:
    """The name of a worthy opponent or adviser among these: the site's ready-made AI, or else the game's standard."""
    ready = name_key(directory.ready_made_name(game.name))
    standard = catalogue.standard(game.family, game.rules)
    own = [bot for bot in bots if bot.owner_id is None and not bot.pending]
    worthy = [bot for bot in own if bot.key == ready] or [bot for bot in own if bot.name == standard]
    return worthy[0].name if worthy else RANDOM


def _seat_for(
    occupant: Participant | None, adviser: Player | None = None, augmentation: Augmentation | None = None
) -> LiveSeat:
    augmentation = augmentation or (Augmentation.REVIEWING if adviser else Augmentation.ALONE)
    if augmentation != Augmentation.ALONE and not adviser:
        raise Refusal(f"{augmentation.label} needs a bot at your side.")
    seat = (
        LiveSeat(guest=occupant) if isinstance(occupant, str) else LiveSeat(player=occupant, taken=occupant is not None)
    )
    seat.augmentation = augmentation
    seat.adviser = None if augmentation == Augmentation.ALONE else adviser
    seat.paused = True  # a threshold from an earlier match plays nothing until it is resumed
    return seat


def _bot_of(seat: LiveSeat) -> Player | None:
    return seat.adviser if seat.is_human else seat.player


def _check(seat: LiveSeat, game: RuleSet) -> None:
    if seat.player and seat.player.archived and seat.is_human:
        raise Refusal(f"{seat.player} has left this site, and cannot play.")
    if bot := _bot_of(seat):
        directory.check_ready_for(bot, game, by_worker=not seat.is_human)


def _locked(pk: uuid.UUID) -> tuple[LiveMatch, list[LiveSeat]]:
    live = LiveMatch.objects.select_for_update().filter(pk=pk).first()
    if live is None:
        raise Stale("The match has been cancelled.")
    return live, list(live.seats.select_related("player", "adviser"))


@transaction.atomic
def _create(live: LiveMatch, seats: list[LiveSeat]) -> None:
    for number, seat in enumerate(seats):
        _check(seat, live.game)
        seat.live = live
        seat.seat = number
    _seat(live, seats)


def _seat(live: LiveMatch, seats: list[LiveSeat]) -> None:
    """Save who sits where. Once all do, deal their impulses and flags, and pin the bots' versions."""
    live.waiting = not all(seat.taken for seat in seats)
    live.version = live.version + 1
    live.started = live.last_moved = clock.now()
    if live.waiting:
        for seat in seats:
            seat.saw_start = not seat.is_human
    else:
        for player in filter(None, [*(seat.player for seat in seats), *(seat.adviser for seat in seats)]):
            directory.check_not_archived(player)  # it may have been archived while the match waited
        [flags] = standings.flags_at([[key_of(seat, live.game_id) for seat in seats]])
        for seat, context in zip(seats, schedule.contexts(live.seed, tuple(range(len(seats))), flags), strict=True):
            bot = _bot_of(seat)
            seat.context = context
            seat.pinned = bot.kind.version(live.game) if bot else None
    live.save()
    for seat in seats:
        seat.save()
