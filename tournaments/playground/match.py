"""A live match: its moves, its clock and its end."""

import contextlib
import time
import uuid
from collections.abc import Sequence

import numpy as np
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404

from common import jobs
from common.database import bulk, lookups
from common.errors import Refusal
from common.names import printable
from common.seeds import derive
from games.kernel import CHANCE
from games.models import RuleSet, note_fault
from games.outcomes import LOSE, WIN
from games.position import Position
from players.ai.labels import NO_LABEL
from players.models import Player, Weights
from players.policies.forfeits import MOVE_TIME, Forfeit
from players.policies.interface import Terms, Viewpoint
from players.policies.moves import MOVE, unpack
from tournaments.models import Augmentation, Ending, LiveMatch, LiveSeat, Seat
from tournaments.models.live import LIVE_MOVE
from tournaments.playground import advice, clock
from tournaments.playground.advice import Advice
from tournaments.playground.budget import SearchBudget
from tournaments.playground.notices import Event, notice
from tournaments.playground.visitors import Visitor
from tournaments.record import recording
from tournaments.record.seats import advantages
from tournaments.record.standings import Key
from tournaments.signals import match_ended

_WRITTEN = (
    *("step", "last_moved", "waiting", "mover", "deadline", "clock_stopped"),
    *("rated", "offer", "notice", "moves", "version"),
)
_PICK_LENGTH = 40


class Stale(Refusal):
    def __init__(self, words: str = "The match had already moved on. This is how it stands now.") -> None:
        super().__init__(words)


def key_of(seat: LiveSeat, game: int) -> Key:
    return Key(seat.player_id, game, str(seat.augmentation))


def whole_move(position: Position, pick: str | None) -> int | None:
    """The legal move that a pick stands for; None for half of one, such as a piece that has been picked up."""
    with contextlib.suppress(Refusal):
        return position.read(pick) if pick else None
    return None


class PlaygroundMatch:
    """A live match as it stood when it was read. Nothing is locked while a bot thinks: a write that comes second
    raises `Stale`, and after any refusal it must be read again."""

    def __init__(self, pk: uuid.UUID, budget: SearchBudget | None = None) -> None:
        self.arrived = clock.now()
        self._timed_out = False
        self.budget = budget or SearchBudget()
        self._load(pk)

    def _load(self, pk: uuid.UUID) -> None:
        if not (found := lookups.rows_where(LiveMatch, "id", [pk])):
            raise LiveMatch.DoesNotExist
        self.live = live = found[0]
        lookups.attach(found, RuleSet, "game")
        self.game = live.game
        self.moves = unpack(live.moves)
        self.position = Position.start(self.game.engine).after(self.moves["move"])
        self.seats = sorted(lookups.rows_where(LiveSeat, "live", [pk]), key=lambda seat: seat.seat)
        lookups.attach(self.seats, Player, "player", "adviser")
        lookups.attach(self.seats, Weights, "weights", defer="arrays")
        self.now = int(live.started.timestamp())  # Faith counts days from here
        self._advice: dict[tuple[int, int], Advice] = {}

    @classmethod
    def read(
        cls, pk: uuid.UUID, budget: SearchBudget | None = None, viewer: Visitor | None = None
    ) -> "PlaygroundMatch":
        """The match as it stands now: the clock has been enforced, and bots that were due to move have.

        `viewer` is whoever is about to see it.
        """
        match = cls(pk, budget)
        if viewer and match.in_play:
            match._show_start(viewer)
        try:
            match._catch_up()
        except Stale:  # another request has just done it
            match._load(pk)
        return match

    @property
    def in_play(self) -> bool:
        return not (self.live.waiting or self.live.match_id or self.fault)

    @property
    def fault(self) -> str | None:
        """The mistake in the game's rules that has made the match void. Such a match is never recorded."""
        return self.position.fault if self.position.over else None

    @property
    def chooser(self) -> LiveSeat | None:
        """The seat of the person whom the match waits for."""
        if not self.in_play or self.position.mover is None or len(self.position.legal) == 1:
            return None
        return seat if (seat := self.seats[self.position.mover]).is_human else None

    @property
    def awaited(self) -> LiveSeat | None:
        """The seat that has the move, if only a worker may make it."""
        mover = self.position.mover
        return self.seats[mover] if self.in_play and mover is not None and self.seats[mover].needs_worker else None

    @property
    def absentee(self) -> LiveSeat | None:
        """The chooser, if they have not yet seen that the match has begun."""
        return seat if (seat := self.chooser) and not seat.saw_start else None

    def recorded(self) -> list[Seat]:
        """Its seats in the record; none until it is over."""
        if not self.live.match_id:
            return []
        seats = Seat.objects.filter(match=self.live.match_id)
        return list(seats.select_related("match").defer("match__moves").order_by("seat"))

    def seat_of(self, visitor: Visitor) -> LiveSeat | None:
        """The seat that a visitor acts for. At a shared screen it is the mover's."""
        held = visitor.seats(self.seats)
        return self.chooser if self.chooser in held else next(iter(held), None)

    def seat_to_act(self, visitor: Visitor) -> LiveSeat:
        if seat := self.seat_of(visitor):
            return seat
        raise PermissionDenied("You have no seat in this match. If you had one, sign in again as whoever took it.")

    def number(self, purpose: str = "move", at: int | None = None) -> int:
        """A random number that the match's seed fixes."""
        return derive(self.live.seed, purpose, len(self.moves) if at is None else at)

    def advice_for(self, seat: LiveSeat) -> Advice:
        """What a seat's adviser makes of the position."""
        if (key := self._advice_key(seat)) not in self._advice:
            viewpoint = Viewpoint(self.position, advice.policy(seat, self.game, self.now), seat.context, self.now)
            with self.budget.spending():
                self._advice[key] = advice.advise(viewpoint, self.number(), seat)
        return self._advice[key]

    def may_consult(self, seat: LiveSeat) -> bool:
        """Whether this request still has time to ask a seat's bot. One that does not search is always quick enough."""
        return not (self.budget.spent and advice.saved_policy(seat, self.game).searches)

    def scores_must_wait(self, seat: LiveSeat) -> bool:
        """Whether the scores that a seat is to see are left to the next request."""
        return seat.sees_scores and self._advice_key(seat) not in self._advice and not self.may_consult(seat)

    def announce(self, event: Event, seat: int, offer: str = "") -> None:
        """Leave a notice for everyone, with the next save."""
        self.live.notice = notice(event, seat, len(self.moves), offer)

    def pick_of(self, seat: LiveSeat) -> str | None:
        """What the person has selected in this position; None if they have not touched the board."""
        return seat.pick if seat.picked_at == self.live.step else None

    def check_step(self, step: int | None) -> None:
        if self._timed_out:
            raise Stale("The time for that move had run out.")
        if step != self.live.step or not self.in_play:
            raise Stale

    def check_turn(self, seat: LiveSeat, step: int | None) -> None:
        self.check_step(step)
        if self.chooser is not seat:
            raise Refusal("It is not your turn.")

    def select(self, seat: LiveSeat, step: int | None, text: str) -> None:
        """Keep a selection, to be played if time runs out."""
        self.check_turn(seat, step)
        seat.pick = printable(text)[:_PICK_LENGTH]
        seat.picked_at = self.live.step
        seat.save(update_fields=["pick", "picked_at"])

    def move(self, seat: LiveSeat, step: int | None, text: str) -> None:
        """Make a person's move, and all that follows until a person has a choice again."""
        self.check_turn(seat, step)
        if text.strip():
            self._decide(seat, self.position.read(text))
        elif seat.augmentation == Augmentation.DELEGATING:
            self._decide(seat, self.advice_for(seat).proposal.move)
        else:
            raise Refusal("Select a move first.")

    def resign(self, seat: LiveSeat, step: int | None) -> None:
        self.check_step(step)  # at a shared screen, a stale tab would resign for whoever has the move by now
        self._forfeit(seat, Ending.RESIGNED)

    def take_back(self, at: int, asker: int) -> None:
        """Go back to when this many moves had been made."""
        live = self.live
        self.moves = self.moves[:at]
        self.announce(Event.UNDONE, asker)
        self.position = Position.start(self.game.engine).after(self.moves["move"])
        live.step = live.step + 1
        live.last_moved = clock.now()
        live.rated = False
        live.deadline = None
        for seat in self.seats:
            seat.decisions = [each for each in seat.decisions if each[0] < at]
            seat.paused = True  # or a threshold would make the same move again
        with transaction.atomic():
            self.save(*self.seats)
            live.seats.update(paused=True)

    def play_on(self, *changed: LiveSeat) -> None:
        """Play chance, the bots and forced moves, for as long as one request may, and save."""
        while not (self.position.over or self.chooser or self.awaited or self.budget.spent):
            mover = self.position.mover
            started = time.perf_counter()
            if mover is None:
                self._make(self.position.chance_event(self.number()))
            elif (seat := self.seats[mover]).is_human:
                self._make(int(self.position.legal[0]))
            else:
                viewpoint = Viewpoint(self.position, advice.saved_policy(seat, self.game), seat.context, self.now)
                with self.budget.spending():
                    best = viewpoint.decision(self.number())
                self._make(best.move, time.perf_counter() - started, best.label, best.s_score)
        if self.chooser and self.chooser.sees_scores and self.may_consult(self.chooser):
            self.advice_for(self.chooser)  # before the clock is wound, so that a slow adviser costs no time
        self.save(*changed)

    def play_awaited(self, seat: LiveSeat) -> None:
        """In a worker: make the awaited seat's move, and all that follows.

        An agent that is still loading does not move yet, and a remote one that has not answered raises `NotYet`.
        """
        policy = advice.saved_policy(seat, self.game).unhurried()
        session = policy.session(Terms(self.live.seed, seat.seat, 0, MOVE_TIME))
        over = False
        try:
            if session.catch_up(self.moves):
                viewpoint = Viewpoint(self.position, policy, seat.context, self.now)
                started = time.perf_counter()
                chosen = session.decision(viewpoint, self.number())
                self._make(chosen.move, time.perf_counter() - started if chosen.seconds is None else chosen.seconds)
                over = self.position.over
        except Forfeit as lost:
            self._forfeit(seat, Ending(lost.cause), lost.reason)
            return
        finally:
            session.leave(over)
        self.play_on()

    def save(
        self,
        *seats: LiveSeat,
        outcomes: Sequence[int] | None = None,
        ending: Ending = Ending.RULES,
        reason: str | None = None,
    ) -> None:
        """Write the match and what these seats have done in it. If it is over, record it."""
        live, seen = self.live, self.live.version
        if fault := self.fault:
            outcomes = None
            live.rated = False
            live.offer = {}
            note_fault(self.game.rules, fault)
        elif self.position.over:
            outcomes = self.position.outcome_codes
        live.moves = self.moves.tobytes()
        live.mover = self.position.mover
        live.version = seen + 1
        if outcomes:
            live.mover = None
            live.offer = {}
            live.notice = {}
        finished = self._finished(outcomes, ending, reason) if outcomes else None
        with transaction.atomic():
            if outcomes or live.clock_stopped or not self.chooser or self.absentee:
                live.deadline = None
            elif live.deadline is None and not self.scores_must_wait(self.chooser):
                live.deadline = clock.now() + clock.time_limit(live)
            if live.match_id or not bulk.update(LiveMatch, _WRITTEN, [live], version=seen):
                raise Stale
            if seats:
                bulk.update(LiveSeat, ("decisions", "offered"), seats)
            if finished:
                self._record(finished)
            elif awaited := self.awaited:
                jobs.request(jobs.Work(LIVE_MOVE, awaited.pk))

    def _advice_key(self, seat: LiveSeat) -> tuple[int, int]:
        return self.live.step, derive(0, repr(seat.trials))

    def _show_start(self, viewer: Visitor) -> None:
        for seat in viewer.seats(self.seats):
            if not seat.saw_start:
                seat.saw_start = True
                LiveSeat.objects.filter(pk=seat.pk).update(saw_start=True)

    def _catch_up(self) -> None:
        live, seat = self.live, self.chooser
        if not seat or live.mover is None:  # it has no mover until the first save after it has begun
            if self.in_play and (live.mover is None or not self.awaited):
                self.play_on()
        elif clock.overdue(live, self.arrived):
            live.deadline = None
            self._timed_out = True
            if (selected := whole_move(self.position, self.pick_of(seat))) is not None:
                self._decide(seat, selected, Event.SELECTION_PLAYED)
            elif seat.adviser:
                self._decide(seat, self.advice_for(seat).proposal.move, Event.ADVISER_MOVED)
            else:
                self._forfeit(seat, Ending.TIME)
        elif clock.interrupted(live) or not (live.deadline or live.clock_stopped or self.absentee):
            live.deadline = None
            self.play_on()

    def _decide(self, seat: LiveSeat, move: int, because: Event | None = None) -> None:
        at = len(self.moves)
        if self.live.unplayed:
            self.live.clock_stopped = False
        seat.decisions.append([at])
        seconds = max((self.arrived - self.live.last_moved).total_seconds(), 0)
        self._make(move, min(seconds, self.game.rules.clock))
        if because:
            self.announce(because, seat.seat)
        if not any(advice.saved_policy(each, self.game).searches for each in self.seats):
            self.play_on(seat)
            return
        self.save(seat)  # at once, so that the move counts however long the bots search for their replies
        if self.in_play and not (self.chooser or self.awaited):
            try:
                self.play_on()
            except Stale:  # another request has played the replies
                self._load(self.live.pk)

    def _forfeit(self, loser: LiveSeat, ending: Ending, reason: str | None = None) -> None:
        self.save(outcomes=[LOSE if seat is loser else WIN for seat in self.seats], ending=ending, reason=reason)

    def _make(self, move: int, seconds: float = 0, label: int = NO_LABEL, s_score: float = 0) -> None:
        live = self.live
        mover = CHANCE if self.position.mover is None else self.position.mover
        self.moves = np.append(self.moves, np.array([(move, mover, label, s_score, seconds)], MOVE))
        self.position = self.position.after([move])
        live.step = live.step + 1
        live.last_moved = clock.now()
        if self.position.mover != mover:  # the pieces of one turn share its time
            live.deadline = None
        if live.offer and (live.offer["lapses"] or mover not in (CHANCE, *live.offer["agreed"])):
            self.announce(Event.LAPSED, mover, live.offer["kind"])
            live.offer = {}

    def _finished(self, outcomes: Sequence[int], ending: Ending, reason: str | None) -> recording.Finished:
        live, game = self.live, self.game
        occupants = [recording.occupant_of(key_of(seat, game.pk), seat.pinned, seat.adviser_id) for seat in self.seats]
        contexts = [seat.context for seat in self.seats]
        finished = recording.Finished(game, occupants, contexts, outcomes, self.moves.tobytes(), live.seed)
        players = [seat.player_id for seat in self.seats if seat.player_id]
        if live.rated and len(players) == len(self.seats):
            finished = finished._replace(advantages=advantages(game, players))
        return finished._replace(ending=ending.value, rated=live.rated, reason=reason)

    def _record(self, finished: recording.Finished) -> None:
        live = self.live
        [live.match_id] = recording.record([finished])
        for seat in self.seats:
            seat.pinned = None
            seat.trials = []
        bulk.update(LiveMatch, ["match"], [live])
        bulk.update(LiveSeat, [*LiveSeat.PINS, "trials"], self.seats)
        match_ended.send(LiveMatch, live=live, seats=self.seats, outcomes=finished.outcomes)


def match_or_404(pk: uuid.UUID, budget: SearchBudget | None = None, viewer: Visitor | None = None) -> PlaygroundMatch:
    with contextlib.suppress(LiveMatch.DoesNotExist):
        return PlaygroundMatch.read(pk, budget, viewer)
    raise Http404("There is no such match. It may have been cancelled.")
