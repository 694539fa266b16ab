"""Playing an entry's matches for a slice, in practice or in the final."""

from collections.abc import Sequence

from common.seeds import derive
from players.policies.interface import RandomPolicy
from players.policies.moves import fingerprint, unpack
from players.policies.runner import MatchSetup
from tournaments.arithmetic import schedule
from tournaments.contests.policies import policy_of
from tournaments.models import ContestMatch, Entry
from tournaments.models.contests import FINAL, PRACTICE
from tournaments.series.playing import PlayedMatch, Series
from tournaments.series.scorecard import scored
from tournaments.series.waiting import Waiting

AT_ONCE = 16


def play(
    entry: Entry, opponents: Sequence[Entry], final: bool, waiting: Waiting, seconds: float
) -> tuple[list[ContestMatch], Waiting, bool]:
    """Returns the matches that were finished, unsaved; those that still wait; and whether all of those are parked.

    They take the opponents in turn.
    """
    contest = entry.contest
    game = contest.game
    seed = derive(contest.seed, FINAL if final else PRACTICE)
    policies = [*(policy_of(each, game) for each in (entry, *opponents)), RandomPolicy()]

    def deal(number: int) -> MatchSetup:
        number_in_pair, opponent = divmod(number, len(opponents))
        setup = schedule.duplicate(seed, game.rules.players, number_in_pair, contest.opening)
        if (
            policies[0].is_remote or policies[1 + opponent].is_remote
        ):  # nothing can make it forget the luck that it sees
            setup = setup._replace(seed=derive(seed, "apart", entry.pk, opponents[opponent].pk, number_in_pair))
        places = {0: 0, 1: 1 + opponent}
        return setup._replace(seating=tuple(places.get(each, len(policies) - 1) for each in setup.seating))

    series = Series(game.engine, policies, deal, int(contest.created.timestamp()), contest.move_time, AT_ONCE)
    played = series.play(waiting, seconds)
    return [_row(entry, opponents, final, match) for match in played.finished], played.waiting, played.parked


def _row(entry: Entry, opponents: Sequence[Entry], final: bool, match: PlayedMatch) -> ContestMatch:
    number_in_pair, opponent = divmod(match.number, len(opponents))
    seat = match.seat_of(0)
    opponent_seat = match.seat_of(1 + opponent)
    result = match.result
    outcomes = scored(result.outcomes)
    made = unpack(result.moves)
    decided = made[made["seat"] >= 0][match.setup.opening :]
    own_seconds, opponent_seconds = (decided["seconds"][decided["seat"] == each] for each in (seat, opponent_seat))
    row = ContestMatch(
        entry=entry,
        opponent=opponents[opponent],
        final=final,
        number=number_in_pair,
        seat=seat,
        opponent_seat=opponent_seat,
        outcome=outcomes[seat],
        opponent_outcome=outcomes[opponent_seat],
        cut_short=result.cut_short[seat],
        opponent_cut_short=result.cut_short[opponent_seat],
        seconds=float(own_seconds.sum()),
        opponent_seconds=float(opponent_seconds.sum()),
        decisions=len(own_seconds),
        opponent_decisions=len(opponent_seconds),
        moves=result.moves,
        fingerprint=fingerprint(made["move"].tobytes()),
    )
    if result.forfeit:
        row.forfeit_seat, row.cause, row.reason = result.forfeit
    return row
