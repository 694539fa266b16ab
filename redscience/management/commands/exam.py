from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from common.errors import Refusal
from common.files import read_text
from common.seeds import chosen_seed
from common.web.tags import duration
from common.wording import counted
from curriculum.evaluation import exams, marking
from redscience.management import foreground
from redscience.management.base import RedscienceCommand, add_json, add_seed
from redscience.management.player_arguments import HELP, player_for


class Command(RedscienceCommand):
    help = "Count a player's mistakes in positions whose values are known."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help='JSON Lines, each with a "game", "moves", "values" and perhaps a "group"')
        parser.add_argument("player", help=HELP)
        add_seed(parser)
        add_json(parser)

    def handle(self, *, file: str, player: str, seed: int | None, **options: Any) -> None:
        papers = exams.read(read_text(file))
        seed = chosen_seed(seed)
        taken = exams.request(player_for(player, next(iter(papers))), Path(file).name, papers, seed)
        try:
            for exam in taken:
                foreground.finish(exam.work, partial(exams.progress, exam.pk))
                exam.refresh_from_db()
        except Refusal:
            exams.delete(taken)
            raise
        marks = marking.combined(map(exams.marks_of, taken))
        found = marks.described()
        warnings = [exam.warning for exam in taken if exam.warning]
        if options["json"]:
            self.write_json(found | {"warnings": warnings, "seed": taken[0].seed})
            return
        share = f"{found['mistakes']:.1%} of {counted(marks.positions, 'position')}"
        pace = duration(found["seconds_a_move"])
        self.stdout.write(f"{taken[0].player} made a mistake in {share}, and took {pace} a move.")
        for remark in (*exams.remarks(marks), *warnings):
            self.stdout.write(remark)
        rows = [(group, f"{asked:,}", f"{wrong / asked:.1%}") for group, asked, wrong in marks.groups]
        self.write_table(("group", "positions", "mistakes"), rows)
