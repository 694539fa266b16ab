"""A contest's jobs: each entry's practice, each entry's share of the final, and one that leads the final."""

import time

from common.jobs import Lease, Work
from players.agents import bundles, versions
from players.policies.forfeits import Forfeit
from tournaments.contests import exact_marks, likeness, matches, pairings, standings
from tournaments.contests.policies import policy_of
from tournaments.models import Contest, ContestMatch, Entry
from tournaments.models.contests import FINAL, PRACTICE
from tournaments.series.waiting import line_up, under_way

SLICE_SECONDS = 0.5
PRACTICE_SECONDS = 30  # of play, after which no further match is begun: a student is waiting


def practise(lease: Lease) -> None:
    """See whether an entry loads; and then, unless the final needs it, play it against the reference bots."""
    entry = Entry.objects.filter(pk=lease.subject, practice__isnull=False).select_related("contest__game").first()
    if entry is None:
        lease.finish()
        return
    played: list[ContestMatch] = []
    parked = False
    if entry.loads is None:
        entry.problem = _problem(entry)
        entry.loads = not entry.problem
        entry.code_digest = _code_digest(entry)
    else:
        played, parked = _play_practice(entry)
    if not entry.loads or entry.in_final:
        entry.practice = None
    with lease.commit() as then:
        then.done = entry.practice is None
        then.parked = parked
        then.stay = bool(entry.practice and under_way(entry.practice["waiting"]))
        ContestMatch.objects.bulk_create(played)
        changes = {field: getattr(entry, field) for field in ("loads", "problem", "practice", "code_digest")}
        Entry.objects.filter(pk=entry.pk).update(**changes)


def _play_practice(entry: Entry) -> tuple[list[ContestMatch], bool]:
    """Also says whether it is parked. Its progress has the matches that are `waiting`, and the `seconds` so far."""
    progress = entry.practice or {}
    waiting = progress.get("waiting") or line_up(pairings.practice_left(entry))
    started = time.monotonic()
    played, waiting, parked = matches.play(entry, entry.contest.references(), False, waiting, SLICE_SECONDS)
    seconds = progress.get("seconds", 0) + time.monotonic() - started
    if seconds > PRACTICE_SECONDS:
        waiting = under_way(waiting)
    entry.practice = {"waiting": waiting, "seconds": seconds} if waiting else None
    return played, parked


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
    parked = False
    progress = entry.final or {}
    if not progress.get("waiting") and (missing := pairings.next_in_final(entry)):
        progress = {"opponent": missing.opponent, "waiting": line_up(missing.numbers)}
    if progress.get("waiting"):
        opponent = Entry.objects.get(pk=progress["opponent"])
        played, waiting, parked = matches.play(entry, [opponent], True, progress["waiting"], SLICE_SECONDS)
        entry.final = progress | {"waiting": waiting}
    else:
        entry.final = exact_marks.advance(entry, progress, SLICE_SECONDS)
    with lease.commit() as then:
        then.done = entry.final is None
        then.stay = True
        then.parked = parked
        ContestMatch.objects.bulk_create(played)
        changes = {"final": entry.final, "exact": entry.exact, "exact_against": entry.exact_against}
        Entry.objects.filter(pk=entry.pk).update(**changes)


def _code_digest(entry: Entry) -> str:
    if entry.agent_version is None or not entry.loads:
        return ""
    return likeness.code_digest(bundles.files_of(bundles.Bundle(versions.files_of(entry.agent_version))))


def _problem(entry: Entry) -> str:
    try:
        policy_of(entry, entry.contest.game).check()
    except Forfeit as forfeit:
        return str(forfeit)
    return ""
