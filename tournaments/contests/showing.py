"""What a contest's pages show to one viewer."""

import shlex
from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db.models import Count, F, Q
from django.utils import timezone

from common import jobs
from common.progress import Step
from common.wording import counted
from games.outcomes import LOSE
from players.agents import versions
from players.agents.starter import starter_for
from players.models import Account, Player
from players.policies.forfeits import kind_of
from players.remote import turns
from tournaments.contests import access, entries, lifecycle, pairings, standings, students
from tournaments.models import Contest, ContestMatch, Entry, Final, Student
from tournaments.models.contests import PRACTICE

LOSSES_SHOWN = 8
GAME_FILE = "game.json"
Context = dict[str, Any]
Badge = tuple[str, str]  # its tone and its words


def final_step(account: Account, contest: Contest) -> Step | None:
    if contest.state == Contest.State.OPEN and contest.deadline <= timezone.now():
        return Step("Waiting for a worker to start the final")
    if contest.state != Contest.State.RUNNING:
        return None
    step = lifecycle.final_step(contest)
    in_the_field = contest.entries.filter(Q(in_final=True) | Q(student=None), player__type=Player.Type.REMOTE)
    remote = Player.objects.filter(pk__in=in_the_field.values("player"))
    return step._replace(doing=turns.pause_words(remote, named=access.manages(account, contest)) or step.doing)


def remote_name(contest: Contest, account: Account) -> str:
    """That of the remote agent that they last handed in; or else a free one."""
    own = contest.entries.filter(player__type=Player.Type.REMOTE, player__owner=account).exclude(student=None)
    return own.values_list("player__name", flat=True).last() or Player.free_name("Mine", "-")


def practice_step(entry: Entry) -> Step | None:
    if entry.practice is None or _trouble(entry):
        return None
    if entry.loads is None:
        return Step("Waiting for a worker to load it")
    planned = pairings.practice_matches(entry.contest) * len(entry.contest.references())
    paused = turns.pause_words([entry.player]) if entry.player else ""
    return Step(
        paused or "Practising against the reference bots", entry.matches.filter(final=False).count(), planned, "matches"
    )


def _trouble(entry: Entry) -> str:
    return jobs.failure(jobs.Work(PRACTICE, entry.pk))


def final_context(account: Account, final: Final, student: Student | None) -> Context:
    contest = final.contest
    manages = access.manages(account, contest)
    latest = entries.latest_by_student(contest)
    rows = standings.table(final)
    likenesses = standings.likeness_words(rows) if manages else []
    for row in rows:
        row["own"] = student is not None and student.pk in row["students"]
        row["time_a_move"] = standings.time_words(row["seconds_a_move"])
        row["bots"] = [(score, row["exact_against"][bot]) for bot, score in row["against"].items()]
        if manages or row["own"]:
            last = [entry.pk for each in row["students"] for entry in latest.get(each, ())]
            row["superseded"] = bool(last) and row["entry"] not in last
            continue
        row["other_agents"] = []  # a file may be named after its student
        row["late"] = False
        if row["forfeit_reason"]:
            row["forfeit_reason"] = f"{kind_of(row['forfeit_reason'])}."  # the rest gives the moves of its match
        if row["problem"]:
            row["problem"] = "It did not load."  # the reason may quote its code
        if not contest.publish_names:
            row["name"] = ""
    if not (manages or contest.publish_names):  # an order by name would hint at the names
        rows.sort(key=lambda row: (row["rank"] or 0, not row["own"], row["entry"] or 0))
    return {
        "final": final,
        "standings": rows,
        "likenesses": likenesses,
        "has_bytes": any(row["bytes"] is not None for row in rows),
        "in_doubt": standings.in_doubt(rows),
        "exact_label": standings.exact_label(final),
        "bots_cut_short": {bot: count for bot, count in standings.bots_cut_short(final).items() if count},
    }


def class_context(contest: Contest, final: Final | None) -> Context:
    latest = entries.latest_by_student(contest)
    badges = _badges(entry for hand_in in latest.values() for entry in hand_in)
    marked = {row["entry"] for row in final.rows} if final else None
    rows = []
    for student in students.described(contest.students.all()):
        hand_in = latest.get(student.pk, [])
        rows.append(
            {
                "student": student,
                "entry": hand_in[0] if hand_in else None,
                "badge": _badge_of_all([badges[entry.pk] for entry in hand_in]) if hand_in else None,
                "unmarked": hand_in and marked is not None and marked.isdisjoint(entry.pk for entry in hand_in),
                "lacks_role": contest.takes == Contest.Takes.AIS and student.role == Account.Role.CREATOR,
            }
        )
    return {"class": rows}


def hand_in_context(account: Account, contest: Contest, student: Student, number: int) -> Context:
    """A card for each of a hand-in's entries."""
    names = students.names(contest)
    kept = list(entries.of_team(student).select_related("student").order_by("-pk"))
    hand_in = [entry for entry in kept[::-1] if entry.number == number]
    for entry in hand_in:
        entry.contest = contest
    return {
        "student_name": student.team or names[student.pk],
        "cards": [_card(account, entry, names) for entry in hand_in],
        "earlier": {entry.number: entry for entry in kept if entry.number != number}.values(),
    }


def starter_context(contest: Contest) -> Context:
    """A game that was made here is not on the student's own computer, so they try their agent on its file."""
    game = contest.game
    game_file = "" if game.is_stock else GAME_FILE
    starter = starter_for(game.rules, game_file or game.name)
    command = f"{starter.command} --move-time {contest.move_time:g}"
    return {"starter": starter._replace(command=command), "game_file": game_file}


def replay_command(contest: Contest, history: list[str]) -> str:
    """It asks an agent for its move after these."""
    starter = starter_context(contest)["starter"]
    return f"{starter.command} {shlex.join(['--after', *history])}"


def _card(account: Account, entry: Entry, names: dict[int, str]) -> Context:
    contest = entry.contest
    lost = ContestMatch.objects.filter(Q(entry=entry, outcome=LOSE) | Q(opponent=entry, opponent_outcome=LOSE))
    lost = lost.select_related("entry__student", "opponent__student").defer("moves").order_by("-final", "pk")
    losses = []
    for match in lost[:LOSSES_SHOWN]:
        other = match.opponent if match.entry == entry else match.entry
        losses.append((match, access.shown_name(account, contest, other, names)))
    return {
        "entry": entry,
        "badge": _badges([entry])[entry.pk],
        "entry_step": practice_step(entry),
        "trouble": _trouble(entry),
        "practice": standings.practice_table(entry),
        "losses": losses,
        "more_losses": lost.count() - len(losses),
        "log": versions.log_of(entry.agent_version) if entry.agent_version else "",
    }


def _badges(shown: Iterable[Entry]) -> dict[int, Badge]:
    """How each entry has fared. To load is not enough: it may crash in every match."""
    by_id = {entry.pk: entry for entry in shown}
    played: Counter[int] = Counter()
    forfeited: Counter[int] = Counter()
    for side, seat in (("entry", "seat"), ("opponent", "opponent_seat")):
        matches = ContestMatch.objects.filter(**{f"{side}__in": by_id}).values_list(side)
        for pk, count, forfeits in matches.annotate(Count("pk"), lost=Count("pk", filter=Q(forfeit_seat=F(seat)))):
            played[pk] += count
            forfeited[pk] += forfeits
    return {pk: _badge(entry, played[pk], forfeited[pk]) for pk, entry in by_id.items()}


def _badge_of_all(badges: list[Badge]) -> Badge:
    if len(badges) == 1:
        return badges[0]
    working = sum(tone == "success" for tone, _ in badges)
    if len(set(badges)) == 1:
        return badges[0][0], f"each of {len(badges)} agents {badges[0][1]}"
    return "warning", f"{working} of {len(badges)} agents {'works' if working == 1 else 'work'}"


def _badge(entry: Entry, played: int, forfeited: int) -> Badge:
    if entry.problem:
        return "error", "does not load" if entry.agent_version_id or entry.player_id else "has no agent"
    if not played:
        return "", "has not played yet"
    if forfeited == played:
        return "error", "forfeits every match"
    if forfeited:
        return "warning", f"forfeited {forfeited:,} of {counted(played, 'match')}"
    return "success", "works"
