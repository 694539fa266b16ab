"""A contest's jobs: each entry's practice, each entry's share of the final, and one that leads the final."""

import base64
import pkgutil
import time
from collections.abc import Sequence
from typing import Any

from common.errors import Refusal
from common.jobs import Lease, Work
from common.seeds import derive
from games import registry
from games.interface import ExactMark
from players.agents import versions
from players.policies.forfeits import Forfeit
from players.policies.interface import Policy, RandomPolicy
from players.policies.moves import fingerprint, unpack
from players.policies.runner import MatchSetup, Result, play_for
from tournaments.arithmetic import schedule
from tournaments.contests import standings
from tournaments.models import Contest, ContestMatch, Entry
from tournaments.models.contests import FINAL, PRACTICE

SLICE_SECONDS = 0.5
PRACTICE_SECONDS = 30  # of play, after which no further match is begun: a student is waiting
SURVEY_SECONDS = 2  # for each of an exact mark's questions

Pairing = tuple[Entry, int]  # an opponent, and the match's number within the pair


def practise(lease: Lease) -> None:
    """See whether an entry loads; and then, unless the final needs it, play it against the reference bots."""
    entry = Entry.objects.filter(pk=lease.subject, practice__isnull=False).select_related("contest__game").first()
    if entry is None:
        lease.finish()
        return
    contest, progress, played, started = entry.contest, entry.practice or {}, list[ContestMatch](), time.monotonic()
    numbers = range(standings.practice_matches(contest))
    left = [(bot, number) for number in numbers for bot in contest.references()][
        entry.matches.filter(final=False).count() :
    ]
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
    contest = Contest.objects.filter(pk=lease.subject, state=Contest.State.RUNNING).first()
    frozen = Entry.objects.filter(contest=contest, in_final=True) if contest else Entry.objects.none()
    waiting = [Work(PRACTICE, entry.pk) for entry in frozen.filter(loads=None)]
    waiting = waiting or [Work(FINAL, entry.pk) for entry in frozen.filter(loads=True, final__isnull=False)]
    table = standings.compute(contest) if contest and not waiting else None
    with lease.commit() as then:
        then.after, then.done = waiting, not waiting
        if table is not None:
            Contest.objects.filter(pk=lease.subject).update(state=Contest.State.FINISHED, standings=table)


def play_final(lease: Lease) -> None:
    """It stays with one worker, which then holds few agents' processes at a time, however large the class."""
    entry = Entry.objects.filter(pk=lease.subject, final__isnull=False).select_related("contest__game").first()
    if entry is None:
        lease.finish()
        return
    opponents, matches, played = _opponents(entry), entry.contest.matches, list[ContestMatch]()
    first, done = divmod(entry.matches.filter(final=True).count(), matches)
    if left := [(other, number) for other in opponents[first:] for number in range(matches)][done:]:
        played, cut = _play(entry, left, True, (entry.final or {}).get("cut"))
        entry.final = {"cut": cut}
    if len(played) == len(left):
        _mark_exactly(entry)
    with lease.commit() as then:
        then.done, then.stay = entry.final is None, True
        ContestMatch.objects.bulk_create(played)
        Entry.objects.filter(pk=entry.pk).update(final=entry.final, exact=entry.exact)


def _opponents(entry: Entry) -> list[Entry]:
    """The reference bots, and the half of the class that follows it round a circle. The other half's jobs play it."""
    circle = list(entry.contest.entries.filter(in_final=True, loads=True))
    place, size = circle.index(entry), len(circle)
    share = size // 2 if place < size // 2 else (size - 1) // 2
    return [*entry.contest.references(), *(circle[(place + step + 1) % size] for step in range(share))]


def _policy(entry: Entry, contest: Contest) -> Policy:
    if entry.player:
        return entry.player.kind.policy(contest.game, entry.pinned)
    assert entry.agent_version is not None, "an entry with neither has a problem, and plays no match"
    return versions.policy_of(entry.agent_version, contest.game)


def _problem(entry: Entry) -> str:
    try:
        _policy(entry, entry.contest).check()
    except Forfeit as forfeit:
        return str(forfeit)
    return ""


def _play(entry: Entry, pairings: Sequence[Pairing], final: bool, cut: Any) -> tuple[list[ContestMatch], Any]:
    """Play these in order, for a slice. Returns those that were finished, and how far the next has got."""
    contest, deadline, finished = entry.contest, time.monotonic() + SLICE_SECONDS, list[ContestMatch]()
    game, now = contest.game, int(contest.created.timestamp())
    policies = {entry: _policy(entry, contest)}
    for other, number in pairings:
        if finished and time.monotonic() > deadline:
            break
        if other not in policies:
            policies[other] = _policy(other, contest)
        table = [policies[entry], policies[other], *[RandomPolicy()] * (game.rules.players - 2)]
        setup = _deal(contest, entry, other, number, final)
        [result] = play_for(
            deadline - time.monotonic(), game.engine, table, [setup.resumed(cut)], now, contest.move_time
        )
        if isinstance(result, MatchSetup):
            return finished, result.progress()
        cut = None
        finished.append(_row(ContestMatch(entry=entry, opponent=other, final=final, number=number), setup, result))
    return finished, None


def _deal(contest: Contest, entry: Entry, other: Entry, number: int, final: bool) -> MatchSetup:
    """Every pair gets the same openings, but chance of its own, which an agent could otherwise learn by heart."""
    seats, seed = contest.game.rules.players, derive(contest.seed, FINAL if final else PRACTICE)
    setup = schedule.deal(seed, schedule.Fixture(number, 0, number), [[0] * seats] * seats, contest.opening)
    return setup._replace(seed=derive(setup.seed, repr(sorted([entry.name, other.name]))))


def _row(match: ContestMatch, setup: MatchSetup, result: Result) -> ContestMatch:
    match.seat, match.opponent_seat = setup.seating.index(0), setup.seating.index(1)
    match.outcome, match.opponent_outcome = result.outcomes[match.seat], result.outcomes[match.opponent_seat]
    match.moves, match.fingerprint = result.moves, fingerprint(unpack(result.moves)["move"].tobytes())
    match.forfeit_seat, match.cause, match.reason = result.forfeit or (None, "", "")
    return match


def _mark_exactly(entry: Entry) -> None:
    """Do a slice of the entry's exact mark, if it can have one. Its share of the final ends with that."""
    game, surveys, deadline = (
        entry.contest.game,
        (entry.final or {}).get("surveys", []),
        time.monotonic() + SLICE_SECONDS,
    )
    entry.final = None
    if not (path := registry.FAMILIES[game.family].exact_mark):
        return
    mark: ExactMark = pkgutil.resolve_name(path)(game.rules)
    if surveys and len(surveys) == mark.parts:
        entry.exact = mark.chance([*map(base64.b64decode, surveys)])
        return
    try:
        with _policy(entry, entry.contest).surveying(SURVEY_SECONDS) as ask:
            while ask and len(surveys) < mark.parts and (not entry.final or time.monotonic() < deadline):
                surveys.append(base64.b64encode(mark.survey(len(surveys), ask)).decode())
                entry.final = {"surveys": surveys}
    except Refusal:  # it has no exact mark, and its log says why
        entry.final = None
