"""A match between a person and bots. The bots reply within the request, so they never wait behind a tournament."""

import random
import time
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from django.db import transaction
from django.utils import timezone

from common.errors import Refusal
from common.seeds import chosen_seed, derive
from games.kernel import CHANCE
from games.models import RuleSet
from games.outcomes import LOSE, WIN
from games.position import Position
from players import roster, weights
from players.ai.analysis import Viewpoint
from players.ai.labels import NO_LABEL
from players.models import Player
from players.moves import MOVE, unpack
from tournaments import recording, standings
from tournaments.arithmetic import schedule
from tournaments.models import Augmentation, Ending, LiveMatch, LiveSeat
from tournaments.standings import Key


class Stale(Refusal):
    def __init__(self) -> None:
        super().__init__("The match had already moved on. This is how it stands now.")


def begin(
    game: RuleSet,
    person: Player | str,
    opponents: Sequence[Player],
    adviser: Player | None = None,
    seat: int | None = None,
) -> LiveMatch:
    """Seat a person, or a guest with this secret, among bots. Seats are drawn unless they ask for one."""
    game.check_players(len(opponents) + 1)
    for bot in (*opponents, *filter(None, [adviser])):
        roster.check_ready(bot)
        roster.check_plays(bot, game)
    if seat is not None and not 0 <= seat <= len(opponents):
        raise Refusal(f"{game} has {len(opponents) + 1} seats, so you cannot take seat {seat + 1}.")
    live = LiveMatch(game=game, seed=chosen_seed())
    draw = random.Random(live.seed)
    seats = [LiveSeat(player=bot) for bot in draw.sample(opponents, len(opponents))]
    own = LiveSeat(guest=person) if isinstance(person, str) else LiveSeat(player=person)
    own.adviser, own.augmentation = adviser, Augmentation.REVIEWING if adviser else Augmentation.ALONE
    seats.insert(draw.randint(0, len(seats)) if seat is None else seat, own)
    [flags] = standings.flags_at([[_key(each, game) for each in seats]])
    for number, context in enumerate(schedule.contexts(live.seed, tuple(range(len(seats))), flags)):
        seats[number].live, seats[number].seat, seats[number].context = live, number, context
    with transaction.atomic():
        for each in seats:
            thinker = each.adviser if each is own else each.player
            each.weights = weights.current(thinker, game) if thinker else None
        live.save()
        LiveSeat.objects.bulk_create(seats)
    Table(live).play_on()
    return live


def _key(seat: LiveSeat, game: RuleSet) -> Key:
    return Key(seat.player_id, game.pk, str(seat.augmentation))


class Table:
    """A live match as it stood when it was read."""

    def __init__(self, live: LiveMatch) -> None:
        self.live, self.game = live, live.game
        self.seats = list(live.seats.select_related("player", "adviser", "weights__game").defer("weights__arrays"))
        self.moves = unpack(live.moves)

    @cached_property
    def position(self) -> Position:
        return Position.start(self.game.engine).after(self.moves["move"])

    def viewpoint(self, seat: LiveSeat) -> Viewpoint:
        """The position as the bot in a seat, or the adviser at its side, sees it."""
        policy = weights.policy(seat.adviser or seat.player, seat.weights, self.game)
        return Viewpoint(self.position, policy, seat.context, int(self.live.started.timestamp()))

    def tie_breaker(self) -> int:
        return derive(self.live.seed, "move", len(self.moves))

    def move(self, seat: LiveSeat, text: str, seen_length: int | None) -> None:
        """Make a person's move, and all that follows until a person has a choice again."""
        if seen_length != len(self.moves) or self.live.match_id:
            raise Stale
        if self.position.mover != seat.seat:
            raise Refusal("It is not your turn.")
        self._make(self.position.read(text), (timezone.now() - self.live.last_moved).total_seconds())
        self.play_on()

    def play_on(self) -> None:
        """Play chance, the bots and forced moves, and save."""
        while not self.position.over:
            mover, started = self.position.mover, time.perf_counter()
            if mover is None:
                self._make(self.position.chance_event(self.tie_breaker()))
            elif not self.seats[mover].is_human:
                best = self.viewpoint(self.seats[mover]).decision(self.tie_breaker())
                self._make(best.move, time.perf_counter() - started, best.label, best.s_score)
            elif len(self.position.legal) == 1:
                self._make(int(self.position.legal[0]))
            else:
                break
        self._save(self.position.outcome_codes if self.position.over else None, Ending.RULES)

    def resign(self, seat: LiveSeat) -> None:
        self._save([LOSE if each.seat == seat.seat else WIN for each in self.seats], Ending.RESIGNED)

    def _make(self, move: int, seconds: float = 0, label: int = NO_LABEL, s_score: float = 0) -> None:
        mover = CHANCE if self.position.mover is None else self.position.mover
        self.moves = np.append(self.moves, np.array([(move, mover, label, s_score, seconds)], MOVE))
        self.position = self.position.after([move])

    @transaction.atomic
    def _save(self, outcomes: Sequence[int] | None, ending: Ending) -> None:
        live, packed = self.live, self.moves.tobytes()
        unchanged = LiveMatch.objects.filter(pk=live.pk, length=live.length, match=None)
        if not unchanged.update(length=len(self.moves), moves=packed, last_moved=timezone.now()):
            raise Stale
        if outcomes is not None:
            sitters = [
                recording.Sitter(_key(s, self.game), s.adviser_id, recording.moves_studied(s.weights, self.game))
                for s in self.seats
            ]
            contexts = [seat.context for seat in self.seats]
            finished = recording.Finished(
                self.game, sitters, contexts, outcomes, packed, live.seed, ending=ending.value
            )
            LiveMatch.objects.filter(pk=live.pk).update(match=recording.record([finished])[0])
            live.seats.update(weights=None)
        live.refresh_from_db()
