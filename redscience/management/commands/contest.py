from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction
from django.utils import timezone

from common.errors import Refusal
from common.files import write_file
from common.names import printable, quoted
from games.models import RuleSet
from players.agents import sandbox, versions
from players.models import Player
from players.policies.forfeits import in_words
from redscience.management import foreground
from redscience.management.base import MAX_WORKERS, RedscienceCommand, add_json, add_move_time, add_seed, within
from redscience.management.tournament_command import share
from tournaments.contests import entries, lifecycle, standings
from tournaments.contests.gradebook import gradebook
from tournaments.models import Contest, Final
from tournaments.series.scorecard import cut_short_words


class Command(RedscienceCommand):
    help = "Run a contest's final, for a folder of hand-ins."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game")
        parser.add_argument("folder", help="each file, zip or folder in it is one student's agent")
        parser.add_argument("--against", action="append", default=[], metavar="BOT", help="a reference bot")
        parser.add_argument(
            "-n", dest="matches", type=int, default=lifecycle.MATCHES, help="matches against each opponent (default 10)"
        )
        parser.add_argument(
            "--opening", type=int, default=lifecycle.OPENING, help="the most random first moves (default 2)"
        )
        parser.add_argument("--grades", metavar="FILE", help="write the gradebook, as CSV")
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
        if not options["allow_unsandboxed"]:
            _require_sandbox()
        settings = {key: options[key] for key in ("matches", "opening", "move_time", "seed")}
        name = Contest.free_name(" ".join(printable(f"{game} {Path(folder).resolve().name}").split()))
        with transaction.atomic():
            contest = Contest(name=name, game=RuleSet.named(game), deadline=timezone.now(), **settings)
            lifecycle.create(contest, [*map(Player.named, against)])
            entries.add_folder(contest, Path(folder), Path(grades) if grades else None)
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
            about["standings"] = [{key: row[key] for key in row if key not in ("student", "entry")} for row in rows]
            self.write_json(about)
        else:
            self.stdout.write(f"{contest}: {contest.matches:,} matches against each opponent, seed {contest.seed}")
            self._write_standings(rows)
            for remark in _remarks(final, rows):
                self.stdout.write(remark)
        if grades:
            write_file(grades, gradebook(contest, final).lines())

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
        columns["forfeits"] = [sum(row["forfeits"].values()) for row in rows]
        self.write_table([*columns], zip(*columns.values(), strict=True))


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
    for bot, moves in standings.bots_cut_short(final).items():
        if moves:
            yield cut_short_words(bot, moves)


def _require_sandbox() -> None:
    try:
        sandbox.require("Hand-ins are other people's programs, so they need a sandbox")
    except Refusal as refusal:
        bare = "To run them with none, free to read and change all your files, add --allow-unsandboxed."
        raise Refusal(f"{refusal}\n{bare}") from None
