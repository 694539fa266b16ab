import contextlib
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from common.errors import Refusal
from common.names import quoted
from common.wording import counted
from curriculum.evaluation.summary import player_summary
from curriculum.study import coaching, lessons
from curriculum.study.progress import study_step
from curriculum.tuning.report import outcome, why_waiting
from games.models import RuleSet
from players import directory
from players.ai.algorithms import ALGORITHMS, DEFAULT_ALGORITHM, all_sliders, checked_settings
from players.forms import OPTIONS
from players.models import Player
from redscience.management import foreground
from redscience.management.base import MAX_WORKERS, Parser, RedscienceCommand, add_seed, within
from redscience.server import pool
from tournaments.models import Tournament


def _add_teaching(parser: CommandParser) -> None:
    parser.add_argument("--continuous", choices=Player.Continuous.values, help="study each match, none, or each loss")
    parser.add_argument("--teachers", choices=Player.Teachers.values, help="whose matches it learns from in that way")


def _add_settings(parser: CommandParser) -> None:
    for key, slider in all_sliders().items():
        hint = f"{slider.low:g} to {slider.high:g}. {slider.hint}"
        parser.add_argument(f"--{key.replace('_', '-')}", type=float, metavar="X", help=hint)
    _add_teaching(parser)
    parser.add_argument("--tune-curriculum", action="store_true", help="set the algorithm's sliders before it learns")
    parser.add_argument("--tune-game", metavar="GAME", help="set its personality once it has studied this game")


def _sliders(options: dict[str, Any]) -> dict[str, float]:
    return {key: options[key] for key in all_sliders() if options[key] is not None}


def _options(options: dict[str, Any]) -> dict[str, Any]:
    given = {key: options[key] for key in OPTIONS if options.get(key)}
    return given | ({"tune_game": RuleSet.named(given["tune_game"])} if "tune_game" in given else {})


class Command(RedscienceCommand):
    help = "Create an AI, have it study, coach it, or fork it."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, parser_class=Parser)

        create = actions.add_parser("create", help="make a new AI", allow_abbrev=False)
        create.add_argument("name")
        create.add_argument("--algorithm", default=DEFAULT_ALGORITHM, help=f"one of {', '.join(ALGORITHMS)}")
        _add_settings(create)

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
        train.add_argument("--workers", type=int, help="processes that play; for an AI with a lookahead, one a core")
        add_seed(train)

        fork = actions.add_parser("fork", help="copy an AI up to a point in its curriculum", allow_abbrev=False)
        fork.add_argument("name")
        fork.add_argument("new")
        fork.add_argument("--at", default="latest", help="created, latest, or a number of lessons")
        _add_settings(fork)

        _add_teaching(change := actions.add_parser("set", help="change how it learns as it plays", allow_abbrev=False))
        change.add_argument("name")

    def handle(self, *, action: str, **options: Any) -> None:
        getattr(self, f"_{action}")(**options)

    def _create(self, *, name: str, algorithm: str, **options: Any) -> None:
        settings = checked_settings(algorithm, **_sliders(options))
        ai = directory.create_ai(name, settings, **_options(options))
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

    def _train(self, *, name: str, game: str, matches: int, seed: int | None, workers: int | None, **_: Any) -> None:
        ai = directory.ai_named(name)
        rule_set = RuleSet.named(game)
        usual = pool.default_size() if ai.settings.lookahead else 1
        workers = within("--workers", usual if workers is None else workers, 1, MAX_WORKERS)
        if (run := coaching.under_way(ai)) and (run.game, run.matches) == (rule_set, matches):
            self.stdout.write(f"Going on with the coaching that {ai} had begun.")
        else:
            run = coaching.begin(ai, rule_set, matches, seed)
        self._complete(ai, workers)
        run.refresh_from_db()
        if proof := ai.proofs.filter(game=rule_set).first():
            with contextlib.suppress(Refusal):  # its search is too slow to follow
                foreground.finish(proof.work, lambda: None)
            proof.refresh_from_db()
            beaten = "can still be beaten" if proof.finished else "could not be verified"
            finding = "is proved unbeatable" if proof.unbeatable else beaten
            self.stdout.write(f"After {counted(run.planned, 'match')} of {rule_set} it {finding}.")

    def _fork(self, *, name: str, new: str, at: str, **options: Any) -> None:
        named = {"created": 0, "latest": None}
        if at.lower() not in named and not (at.isdecimal() and len(at) < 10):
            raise Refusal(f"--at must be created, latest or a number of lessons, not {quoted(at)}.")
        with transaction.atomic():
            fork = lessons.fork(directory.ai_named(name), new, int(at) if at.isdecimal() else named[at.lower()])
            lessons.change_settings(fork, checked_settings(fork.algorithm, **fork.sliders | _sliders(options)))
            lessons.change_options(fork, **_options(options))
        self._complete(fork)

    def _set(self, *, name: str, **options: Any) -> None:
        lessons.change_options(ai := directory.ai_named(name), **_options(options))
        self.stdout.write(f"{ai}: {ai.get_continuous_display()}. Who may teach: {ai.get_teachers_display().lower()}.")

    def _complete(self, ai: Player, workers: int = 1) -> None:
        earlier = list(ai.tunings.exclude(finished=None).values_list("pk", flat=True))
        if ai.pending:
            lessons.study(ai)
            foreground.finish(directory.study_work(ai), lambda: study_step(ai), workers)
        for tuning in ai.tunings.exclude(pk__in=earlier):
            self.stdout.write(
                f"Tuning {f'at {tuning.game}' if tuning.game else 'to its curriculum'}: {outcome(tuning)}"
            )
        if warning := why_waiting(ai):
            self.stdout.write(warning)
        summary = player_summary(ai)
        learned, moves = counted(summary["lessons"], "lesson"), counted(summary["moves_studied"], "move")
        self.stdout.write(f"{ai} has learned {learned}, {moves} in all.")
