"""A player's offers to the others: a draw, an undo, or that the clock be stopped.

`LiveMatch.offer` holds the one that is open: its kind, who made it, the seats that have agreed, and whether any move
makes it lapse. Otherwise it stands until someone who has not agreed declines or moves.
"""

import numpy as np
from django.db import models

from common.errors import Refusal
from games.kernel import CHANCE
from games.outcomes import DRAW, LOSE
from players.ai import labels
from tournaments.models import Ending, LiveSeat
from tournaments.playground import advice
from tournaments.playground.match import PlaygroundMatch, Stale
from tournaments.playground.notices import Event
from tournaments.playground.visitors import Visitor


class Offer(models.TextChoices):
    DRAW = "draw", "offers a draw"
    UNDO = "undo", "asks to take back their last move"
    CLOCK = "clock", "asks to stop the clock"


def obstacle(match: PlaygroundMatch, visitor: Visitor, seat: LiveSeat, kind: Offer) -> str | None:
    """Why a seat cannot make this offer now; None if it can."""
    if kind == Offer.DRAW and not match.game.rules.draw_offers:
        return "This game has no draw offers."
    if kind == Offer.DRAW and match.chooser is not seat:
        return "A draw is offered in one's own turn."
    if kind == Offer.UNDO and not any(each.decisions for each in visitor.seats(match.seats)):
        return "You have made no move to take back."
    if kind == Offer.CLOCK and not (visitor.account and visitor.account.is_trainer):
        return "Only a Trainer can stop the clock."
    if kind == Offer.CLOCK and match.live.clock_stopped:
        return "The clock is already stopped."
    if match.live.offer:
        return "An offer is already waiting for an answer."
    if seat.offered.get(kind) == _occasion(match, kind):
        return "A refused offer cannot be repeated in the same turn."
    return None


def make(match: PlaygroundMatch, visitor: Visitor, seat: LiveSeat, step: int | None, kind: Offer) -> LiveSeat | None:
    """Make an offer. Bots and people at the same screen answer at once. Returns the seat of a bot that declines."""
    match.check_step(step)
    if reason := obstacle(match, visitor, seat, kind):
        raise Refusal(reason)
    seat.offered[kind.value] = _occasion(match, kind)
    bots = [each for each in match.seats if not each.is_human]
    own = visitor.seats(match.seats)
    if kind == Offer.DRAW and (declining := next((bot for bot in bots if not _takes_a_draw(match, bot)), None)):
        match.save(seat)
        return declining
    match.live.notice = {}
    match.live.offer = {
        "kind": kind.value,
        "seat": seat.seat,
        "agreed": [each.seat for each in bots + own],
        "lapses": kind == Offer.UNDO,
        "back_to": max((each.last_choice for each in own if each.decisions), default=0),
    }
    _settle(match, seat)
    return None


def answer(match: PlaygroundMatch, visitor: Visitor, kind: str, accept: bool) -> None:
    """Accept or decline the open offer. Declining one's own withdraws it."""
    offer = match.live.offer
    if not match.in_play or offer.get("kind") != kind:
        raise Stale("That offer is no longer open.")
    own = [seat.seat for seat in visitor.seats(match.seats)]
    if accept:
        offer["agreed"] = sorted({*offer["agreed"], *own})
    else:
        event, seat = (Event.WITHDRAWN, offer["seat"]) if offer["seat"] in own else (Event.DECLINED, own[0])
        match.announce(event, seat, kind)
        match.live.offer = {}
    _settle(match)


def start_clock(match: PlaygroundMatch, seat: LiveSeat) -> None:
    if match.live.unplayed or not (match.in_play and match.live.clock_stopped):
        raise Stale
    match.announce(Event.CLOCK_STARTED, seat.seat)
    match.live.clock_stopped = False
    match.save()


def _settle(match: PlaygroundMatch, *changed: LiveSeat) -> None:
    live, offer = match.live, match.live.offer
    if not offer or len(offer["agreed"]) < len(match.seats):
        match.save(*changed)
        return
    live.offer = {}
    match.seats[offer["seat"]].offered.pop(offer["kind"], None)  # only a refused offer cannot be repeated
    if offer["kind"] == Offer.DRAW:
        match.save(outcomes=[DRAW] * len(match.seats), ending=Ending.AGREED)
    elif offer["kind"] == Offer.UNDO:
        match.take_back(offer["back_to"], offer["seat"])
    else:
        live.clock_stopped = True
        live.rated = False
        match.announce(Event.CLOCK_STOPPED, offer["seat"])
        match.save(*match.seats)


def _occasion(match: PlaygroundMatch, kind: Offer) -> int:
    """A number that stays the same for as long as a refused offer may not be repeated."""
    if kind != Offer.DRAW:
        return match.live.step
    seats = match.moves["seat"]
    others = np.flatnonzero((seats != CHANCE) & (seats != match.position.mover))
    return int(others[-1]) + 1 if len(others) else 0


def _takes_a_draw(match: PlaygroundMatch, bot: LiveSeat) -> bool:
    """Whether a bot accepts a draw: if its best move looks worse, once the others have played as it would.

    Random takes half of them. Another bot declines if the request has no time left to find out, or may not ask it.
    """
    if bot.needs_worker:
        return False
    policy = advice.saved_policy(bot, match.game)
    if not policy.has_opinion and not (bot.player and bot.player.is_ai):
        return match.number(f"draw {bot.seat}", _occasion(match, Offer.DRAW)) % 2 == 0
    position = match.position
    number = match.number("supposed")
    while not position.over and position.mover != bot.seat and match.may_consult(bot):
        number += 1
        with match.budget.spending():
            position = position.after([advice.next_move(bot, position, policy, match.now, number)])
    if position.over:
        return position.outcome_codes[bot.seat] == LOSE
    if not match.may_consult(bot):
        return False
    with match.budget.spending():
        chances = labels.by_outcome(advice.imagined(bot, position, policy, match.now).judgements()[0].probabilities)
    return chances["lose"] > chances["win"]
