from typing import Any

from django.core.management.base import CommandParser

from common.errors import Refusal
from common.names import quoted
from curriculum.evaluation.summary import player_summary
from curriculum.study import coaching, lessons
from curriculum.study.progress import study_step
from games.models import RuleSet
from players import directory
from players.ai.algorithms import ALGORITHMS, DEFAULT_ALGORITHM, all_sliders, checked_settings
from players.models import Player
from redscience.management import foreground
from redscience.management.base import Parser, RedscienceCommand, add_seed
from tournaments.models import Tournament


class Command(RedscienceCommand):
    help = "Create an AI, have it study, coach it, or fork it."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, parser_class=Parser)

        create = actions.add_parser("create", help="make a new AI", allow_abbrev=False)
        create.add_argument("name")
        create.add_argument("--algorithm", default=DEFAULT_ALGORITHM, help=f"one of {', '.join(ALGORITHMS)}")
        for key, slider in all_sliders().items():
            create.add_argument(
                f"--{key.replace('_', '-')}", type=float, metavar="X", help=f"0 to {slider.high:g}. {slider.hint}"
            )

        study = actions.add_parser("study", help="add to the pending curriculum, and complete it", allow_abbrev=False)
        study.add_argument("name")
        study.add_argument("--tournament", action="append", default=[], help="it is run first, if it has not been")
        study.add_argument("--player", action="append", default=[], help="their curriculum and all their matches")
        study.add_argument("--curriculum-of", action="append", default=[], metavar="AI", help="what that AI studied")
        add_seed(study)

        train = actions.add_parser("train", help="coach it by self-play", allow_abbrev=False)
        train.add_argument("name")
        train.add_argument("game")
        train.add_argument("--matches", type=int, default=coaching.SUGGESTED_MATCHES, help="in all")
        add_seed(train)

        fork = actions.add_parser("fork", help="copy an AI up to a point in its curriculum", allow_abbrev=False)
        fork.add_argument("name")
        fork.add_argument("new")
        fork.add_argument("--at", default="latest", help="created, latest, or a number of lessons")

    def handle(self, *, action: str, **options: Any) -> None:
        getattr(self, f"_{action}")(**options)

    def _create(self, *, name: str, algorithm: str, **options: Any) -> None:
        settings = checked_settings(
            algorithm, **{key: options[key] for key in all_sliders() if options[key] is not None}
        )
        ai = directory.create_ai(name, settings)
        self.stdout.write(f"Created {ai}: {ai.kind.label}.")
        if settings.faith == 0:
            self.stdout.write("With a Faith of 0 it scores every move 0, and so plays at random.")

    def _study(
        self, *, name: str, tournament: list[str], player: list[str], curriculum_of: list[str], **options: Any
    ) -> None:
        ai = directory.ai_named(name)
        sources = [*map(Tournament.named, tournament)], [*map(Player.named, player)]
        for lesson in lessons.add(ai, *sources, [*map(directory.ai_named, curriculum_of)], options["seed"]):
            if lesson.revision:
                self.stdout.write(f"{ai} has studied {lesson.title} before; this is revision.")
        self._complete(ai)

    def _train(self, *, name: str, game: str, matches: int, seed: int | None, **_: Any) -> None:
        ai, rule_set = directory.ai_named(name), RuleSet.named(game)
        if (run := coaching.under_way(ai)) and (run.game, run.matches) == (rule_set, matches):
            self.stdout.write(f"Going on with the coaching that {ai} had begun.")
        else:
            run = coaching.begin(ai, rule_set, matches, seed)
        self._complete(ai)
        run.refresh_from_db()
        if proof := ai.proofs.filter(game=rule_set).first():
            foreground.finish(proof.work, lambda: None)
            proof.refresh_from_db()
            finding = "is proved unbeatable" if proof.unbeatable else "can still be beaten"
            self.stdout.write(f"After {run.planned:,} matches of {rule_set} it {finding}.")

    def _fork(self, *, name: str, new: str, at: str, **_: Any) -> None:
        named = {"created": 0, "latest": None}
        if at.lower() not in named and not (at.isdecimal() and len(at) < 10):
            raise Refusal(f"--at must be created, latest or a number of lessons, not {quoted(at)}.")
        self._complete(lessons.fork(directory.ai_named(name), new, int(at) if at.isdecimal() else named[at.lower()]))

    def _complete(self, ai: Player) -> None:
        if ai.pending:
            lessons.study(ai)
            foreground.finish(directory.study_work(ai), lambda: study_step(ai))
        summary = player_summary(ai)
        count, moves = summary["lessons"], summary["moves_studied"]
        self.stdout.write(f"{ai} has learned {count} lesson{'s' * (count != 1)}, {moves:,} moves in all.")
