"""A contest's jobs: each entry's practice, each entry's share of the final, and one that leads the final."""

import time
from collections.abc import Sequence
from typing import Any

from common.jobs import Lease, Work
from common.seeds import derive
from players.policies.forfeits import Forfeit
from players.policies.interface import RandomPolicy
from players.policies.moves import fingerprint, unpack
from players.policies.runner import MatchSetup, Result, play_for
from tournaments.arithmetic import schedule
from tournaments.contests import exact_marks, pairings, standings
from tournaments.contests.pairings import Pairing
from tournaments.contests.policies import policy_of
from tournaments.models import Contest, ContestMatch, Entry
from tournaments.models.contests import FINAL, PRACTICE

SLICE_SECONDS = 0.5
PRACTICE_SECONDS = 30  # of play, after which no further match is begun: a student is waiting


def practise(lease: Lease) -> None:
    """See whether an entry loads; and then, unless the final needs it, play it against the reference bots."""
    entry = Entry.objects.filter(pk=lease.subject, practice__isnull=False).select_related("contest__game").first()
    if entry is None:
        lease.finish()
        return
    progress, played, started = entry.practice or {}, list[ContestMatch](), time.monotonic()
    left = pairings.practice_left(entry)
    if entry.loads is None:
        entry.problem = _problem(entry)
        entry.loads = not entry.problem
    elif left:
        played, cut = _play(entry, left[:1] if progress.get("cut") else left, False, progress.get("cut"))
        progress = {"cut": cut, "seconds": progress.get("seconds", 0) + time.monotonic() - started}
    out_of_time = progress.get("seconds", 0) > PRACTICE_SECONDS and not progress["cut"]
    with lease.commit() as then:
        then.done = not entry.loads or entry.in_final or len(played) == len(left) or out_of_time
        then.stay = bool(progress.get("cut"))
        ContestMatch.objects.bulk_create(played)
        changes = {"loads": entry.loads, "problem": entry.problem, "practice": None if then.done else progress}
        Entry.objects.filter(pk=entry.pk).update(**changes)


def lead_final(lease: Lease) -> None:
    running = Contest.objects.filter(pk=lease.subject, state=Contest.State.RUNNING)
    contest = running.first()
    if contest is None:
        lease.finish()
        return
    frozen = contest.entries.filter(in_final=True)
    waiting = [Work(PRACTICE, entry.pk) for entry in frozen.filter(loads=None)]
    waiting = waiting or [Work(FINAL, entry.pk) for entry in frozen.filter(loads=True, final__isnull=False)]
    final = None if waiting else standings.work_out(contest)
    with lease.commit() as then:
        then.after = waiting
        then.done = not waiting
        # A hand-in that was on time may have had the final begun again meanwhile.
        if final and running.filter(frozen=contest.frozen).update(state=Contest.State.FINISHED):
            final.save()


def play_final(lease: Lease) -> None:
    """It stays with one worker, which then holds few agents' processes at a time, however large the class."""
    entry = Entry.objects.filter(pk=lease.subject, final__isnull=False).select_related("contest__game").first()
    if entry is None:
        lease.finish()
        return
    played: list[ContestMatch] = []
    if left := pairings.next_in_final(entry):
        played, cut = _play(entry, left, True, (entry.final or {}).get("cut"))
        entry.final = {"cut": cut}
    else:
        entry.final = exact_marks.advance(entry, entry.final or {}, SLICE_SECONDS)
    with lease.commit() as then:
        then.done = entry.final is None
        then.stay = True
        ContestMatch.objects.bulk_create(played)
        changes = {"final": entry.final, "exact": entry.exact, "exact_against": entry.exact_against}
        Entry.objects.filter(pk=entry.pk).update(**changes)


def _problem(entry: Entry) -> str:
    try:
        policy_of(entry, entry.contest.game).check()
    except Forfeit as forfeit:
        return str(forfeit)
    return ""


def _play(entry: Entry, left: Sequence[Pairing], final: bool, cut: Any) -> tuple[list[ContestMatch], Any]:
    """Play these in order, for a slice. Returns those that were finished, and how far the next has got."""
    contest, deadline, finished = entry.contest, time.monotonic() + SLICE_SECONDS, list[ContestMatch]()
    game, now = contest.game, int(contest.created.timestamp())
    policies = {entry: policy_of(entry, game)}
    for other, number in left:
        if finished and time.monotonic() > deadline:
            break
        if other not in policies:
            policies[other] = policy_of(other, game)
        table = [policies[entry], policies[other], *[RandomPolicy()] * (game.rules.players - 2)]
        seed = derive(contest.seed, FINAL if final else PRACTICE)
        setup = schedule.duplicate(seed, game.rules.players, number, contest.opening)
        [result] = play_for(
            deadline - time.monotonic(), game.engine, table, [setup.resumed(cut)], now, contest.move_time
        )
        if isinstance(result, MatchSetup):
            return finished, result.progress()
        cut = None
        finished.append(_row(ContestMatch(entry=entry, opponent=other, final=final, number=number), setup, result))
    return finished, None


def _row(match: ContestMatch, setup: MatchSetup, result: Result) -> ContestMatch:
    match.seat, match.opponent_seat = setup.seating.index(0), setup.seating.index(1)
    match.outcome, match.opponent_outcome = result.outcomes[match.seat], result.outcomes[match.opponent_seat]
    match.moves, match.fingerprint = result.moves, fingerprint(unpack(result.moves)["move"].tobytes())
    match.forfeit_seat, match.cause, match.reason = result.forfeit or (None, "", "")
    return match
