from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction
from django.utils import timezone

from common.errors import Refusal
from common.files import write_file
from common.names import printable, quoted
from common.wording import counted
from games.models import RuleSet
from players.accounts.roster_encodings import read_roster_file
from players.agents import sandbox, versions
from players.models import Player
from players.policies.forfeits import in_words
from redscience.management import feedback_files, foreground
from redscience.management.base import MAX_WORKERS, RedscienceCommand, add_json, add_move_time, add_seed, within
from redscience.management.tournament_command import share
from tournaments.contests import lifecycle, standings
from tournaments.contests.class_lists import read_class_list
from tournaments.contests.downloads import entering, items
from tournaments.contests.gradebook import LAYOUTS, gradebook
from tournaments.models import Contest, Final
from tournaments.series.scorecard import cut_short_words


class Command(RedscienceCommand):
    help = "Run a contest's final, for a download or a folder of hand-ins."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game")
        parser.add_argument(
            "folder", help="Moodle's or Canvas's download, zipped or not; or a file, zip or folder for each student"
        )
        parser.add_argument(
            "--roster", action="append", default=[], metavar="FILE", help="a class list, or Moodle's or Canvas's own"
        )
        parser.add_argument("--encoding", metavar="NAME", help="of a roster that is not in Unicode, such as cp1250")
        parser.add_argument("--dry-run", action="store_true", help="show what was understood, and play nothing")
        parser.add_argument("--name", help="the contest's, which is also the assignment's in Canvas's gradebook")
        parser.add_argument("--max-bytes", type=int, metavar="N", help="the most that an agent's files may have")
        parser.add_argument("--against", action="append", default=[], metavar="BOT", help="a reference bot")
        parser.add_argument(
            "-n", dest="matches", type=int, default=lifecycle.MATCHES, help="matches against each opponent (default 10)"
        )
        parser.add_argument(
            "--opening", type=int, default=lifecycle.OPENING, help="the most random first moves (default 2)"
        )
        parser.add_argument("--grades", metavar="FILE", help="write the gradebook, as CSV")
        parser.add_argument(
            "--grades-for", type=str.lower, choices=LAYOUTS, help="its layout (default: that of the roster's platform)"
        )
        parser.add_argument("--points", type=float, metavar="N", help="its maximum (default: the worksheet's, or 100)")
        parser.add_argument("--feedback", metavar="FOLDER", help="write a page of its mistakes for each student")
        parser.add_argument("--workers", type=int, default=1, help="how many processes play")
        parser.add_argument(
            "--allow-unsandboxed",
            action="store_true",
            help="where there is no sandbox, run the hand-ins anyway, free to read and change all your files",
        )
        add_move_time(parser)
        add_seed(parser)
        add_json(parser)

    def handle(self, *, game: str, folder: str, against: list[str], grades: str | None, **options: Any) -> None:
        workers = within("--workers", options["workers"], 1, MAX_WORKERS)
        if grades is not None and (Path(grades).is_dir() or not Path(grades).absolute().parent.is_dir()):
            raise Refusal(f"Cannot write {quoted(grades)}: it is a folder, or lies in one that does not exist.")
        if grades and any(Path(grades).resolve() == Path(each).resolve() for each in (folder, *options["roster"])):
            raise Refusal(f"The gradebook would take the place of {quoted(grades)}. Name another file for --grades.")
        if options["feedback"] is not None:
            feedback_files.check_folder(options["feedback"], folder)
        if not (options["allow_unsandboxed"] or options["dry_run"]):
            _require_sandbox()
        settings = {key: options[key] for key in ("matches", "opening", "move_time", "seed", "max_bytes", "points")}
        name = options["name"] or f"{game} {Path(folder).resolve().name.removesuffix('.zip')}"
        contest = Contest(game=RuleSet.named(game), deadline=timezone.now(), **settings)
        contest.name = Contest.free_name(" ".join(printable(name).split()))
        references = [*map(Player.named, against)]
        texts = [read_roster_file(path, options["encoding"], self.stderr.write) for path in options["roster"]]
        top = items.at_path(Path(folder), [Path(each) for each in (*options["roster"], grades) if each])
        reading = entering.understand(contest, top, [*map(read_class_list, texts)])
        understood = reading.summary()
        if options["dry_run"] and options["json"]:
            self.write_json({"understood": understood})
            return
        for line in _understood_lines(understood):
            (self.stderr if options["json"] else self.stdout).write(line)
        self.stdout.flush()
        if options["dry_run"]:
            return
        with transaction.atomic():
            lifecycle.create(contest, references)
            entering.enter(reading, uploaded=False)
            if options["allow_unsandboxed"]:
                versions.trust(contest.entries.values("agent_version"))
            lifecycle.start_final(contest)
        if contest.matches != options["matches"]:
            self.stderr.write(f"Each pair plays {contest.matches} matches, so that both take every seat equally often.")
        foreground.finish(contest.work, lambda: lifecycle.final_step(contest), workers)
        contest.refresh_from_db()
        final = contest.finals.latest("pk")
        rows = standings.table(final)
        if options["json"]:
            about = {key: getattr(contest, key) for key in ("name", *settings)}
            about["game"] = contest.game.name
            about["ranked_by"] = "exact" if final.by_exact else "score"
            about["bots_cut_short"] = standings.bots_cut_short(final)
            about["standings"] = [{key: row[key] for key in row if key not in standings.IDS} for row in rows]
            about["understood"] = understood
            self.write_json(about)
        else:
            self.stdout.write(f"{contest}: {contest.matches:,} matches against each opponent, seed {contest.seed}")
            self._write_standings(rows)
            for remark in _remarks(final, rows):
                self.stdout.write(remark)
        if grades:
            write_file(grades, gradebook(contest, final, options["grades_for"]).lines())
        if options["feedback"] is not None:
            feedback_files.write(options["feedback"], final)

    def _write_standings(self, rows: list[standings.Row]) -> None:
        columns: dict[str, list[Any]] = {"name": [row["name"] for row in rows], "rank": [*map(_rank, rows)]}
        if any(row["exact"] is not None for row in rows):
            columns["exact"] = [_percent(row["exact"], 3) for row in rows]
        columns["score (95% interval)"] = [
            share(row["score"], row["interval"]) if row["matches"] else None for row in rows
        ]
        for bot in rows[0]["against"]:
            columns[f"against {bot}"] = [_percent(row["against"][bot], 1) for row in rows]
            if bot in standings.exactly_known_bots(rows):
                columns[f"exact against {bot}"] = [_percent(row["exact_against"][bot], 3) for row in rows]
        columns["bytes"] = [row["bytes"] and f"{row['bytes']:,}" for row in rows]
        columns["time a move"] = [standings.time_words(row["seconds_a_move"]) for row in rows]
        columns["forfeits"] = [sum(row["forfeits"].values()) for row in rows]
        self.write_table([*columns], zip(*columns.values(), strict=True))


def _understood_lines(understood: dict[str, Any]) -> Iterator[str]:
    source = f" from {' and '.join(understood['platforms'])}" if understood["platforms"] else ""
    yield f"{counted(len(understood['hand_ins']), 'hand-in')}{source}:"
    for each in understood["hand_ins"]:
        agents = ", ".join(f"{printable(one['name'])} ({counted(one['bytes'], 'byte')})" for one in each["agents"])
        late = "It was late." if each["late"] else None
        said = filter(None, [agents and f"plays {agents}.", each["problem"], late, each["note"]])
        yield f"  {' & '.join(each['students'])}: {' '.join(said)}"
    if understood["missing"]:
        yield f"Nothing from: {', '.join(understood['missing'])}."
    if understood["passed_over"]:
        yield f"Passed over: {', '.join(understood['passed_over'])}."
    yield from (f"Warning: {warning}" for warning in understood["warnings"])


def _other_agent_words(other: dict[str, Any], by_exact: bool) -> str:
    if other["problem"]:
        return f"{other['agent']} did not load. {other['problem']}"
    return f"{other['agent']} had {_percent(other['exact'], 3) if by_exact else _percent(other['score'], 1)}."


def _rank(row: standings.Row) -> str | None:
    if row["rank"] is None:
        return None
    best, worst = row["possible_ranks"]
    return f"{row['rank']} ({best} to {worst})" if best < worst else str(row["rank"])


def _percent(value: float | None, digits: int) -> str | None:
    return None if value is None else f"{value:.{digits}%}"


def _remarks(final: Final, rows: list[standings.Row]) -> Iterator[str]:
    if final.by_exact:
        yield f"{standings.exact_label(final)} decides the ranks, since every entry that loads has one."
    elif rows[0]["rank"] is None:
        yield "No entry loaded, so there are no ranks."
    elif doubtful := standings.in_doubt(rows):
        yield (
            f"{doubtful} ranks cannot be told apart from another; the brackets say what each could be. "
            f"For more matches, run it again with a larger -n, and --seed {final.contest.seed}."
        )
    for row in rows:
        if row["problem"]:
            yield f"{row['name']} did not load. {row['problem']}"
        elif row["forfeit_reason"]:
            yield f"{row['name']} forfeited {in_words(row['forfeits'])}. Most often: {row['forfeit_reason']}"
        if row["other_agents"]:
            others = " ".join(_other_agent_words(other, final.by_exact) for other in row["other_agents"])
            yield f"{row['name']} is marked by {row['agent']}. {others}"
    yield from standings.likeness_words(rows)
    for bot, moves in standings.bots_cut_short(final).items():
        if moves:
            yield cut_short_words(bot, moves)


def _require_sandbox() -> None:
    try:
        sandbox.require("Hand-ins are other people's programs, so they need a sandbox")
    except Refusal as refusal:
        bare = "To run them with none, free to read and change all your files, add --allow-unsandboxed."
        raise Refusal(f"{refusal}\n{bare}") from None
