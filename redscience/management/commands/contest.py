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
from tournaments.models import Contest


class Command(RedscienceCommand):
    help = "Run a contest's final, for a folder of hand-ins."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game")
        parser.add_argument("folder", help="each file, zip or folder in it is one student's agent")
        parser.add_argument("--against", action="append", default=[], metavar="BOT", help="a reference bot")
        parser.add_argument(
            "-n", dest="matches", type=int, default=lifecycle.MATCHES, help="matches a pair (default 10)"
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
        rows = [{key: value for key, value in row.items() if key != "student"} for row in contest.standings]
        if options["json"]:
            about = {key: getattr(contest, key) for key in ("name", *settings)}
            self.write_json(about | {"game": contest.game.name, "standings": rows})
        else:
            self._show(contest, rows)
        if grades:
            write_file(grades, standings.gradebook(contest).lines())

    def _show(self, contest: Contest, rows: list[dict[str, Any]]) -> None:
        bots, exact = [*rows[0]["against"]], any(row["exact"] is not None for row in rows)
        self.stdout.write(f"{contest}: {contest.matches:,} matches a pair, seed {contest.seed}")
        self.write_table(
            ["name", "rank", "score (95% interval)", *bots, *["exact"] * exact, "forfeits"],
            (
                [
                    *(row["name"], row["rank"], None if row["problem"] else share(row["score"], row["interval"])),
                    *(None if row["problem"] else f"{score:.1%}" for score in row["against"].values()),
                    *[None if row["exact"] is None else f"{row['exact']:.3%}"] * exact,
                    sum(row["forfeits"].values()),
                ]
                for row in rows
            ),
        )
        for row in rows:
            if row["problem"]:
                self.stdout.write(f"{row['name']} did not load. {row['problem']}")
            elif row["forfeit_reason"]:
                self.stdout.write(
                    f"{row['name']} forfeited {in_words(row['forfeits'])}. First: {row['forfeit_reason']}"
                )


def _require_sandbox() -> None:
    try:
        sandbox.require("Hand-ins are other people's programs, so they need a sandbox")
    except Refusal as refusal:
        bare = "To run them with none, free to read and change all your files, add --allow-unsandboxed."
        raise Refusal(f"{refusal}\n{bare}") from None
