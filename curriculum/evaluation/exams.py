"""The job that sets a player an exam."""

import time
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.utils import timezone

from common import jobs
from common.errors import Refusal
from common.names import MAX_TITLE, printable
from common.progress import Step
from common.seeds import chosen_seed
from common.wording import counted
from curriculum.evaluation import exam_files, marking
from curriculum.evaluation.exam_files import Question
from curriculum.models import EXAM, Exam
from games.models import RuleSet
from players import directory, weights
from players.models import Account, Player
from players.policies import catalogue
from players.remote import turns

SLICE_SECONDS = 1.0
SOLVED = "Solved positions"  # the title of an exam that has no file


def is_solved(game: RuleSet) -> bool:
    """Whether its yardstick knows the value of every move."""
    kind, _ = catalogue.stock()[catalogue.standard(game.family, game.rules)]
    return catalogue.kinds()[kind].exact


def read(text: str) -> dict[RuleSet, list[Question]]:
    """A file's questions, by game."""
    by_game: dict[RuleSet, list[Question]] = {}
    for name, questions in exam_files.questions(text).items():
        try:
            by_game.setdefault(RuleSet.named(name), []).extend(questions)
        except Refusal as refusal:
            raise Refusal(f"Line {questions[0].line}: {refusal}") from None
    for questions in by_game.values():  # a game's name may be spelt in several ways
        questions.sort(key=lambda question: question.line)
    return by_game


@transaction.atomic
def request(
    player: Player,
    title: str,
    by_game: dict[RuleSet, list[Question]],
    seed: int | None = None,
    owner: Account | None = None,
) -> list[Exam]:
    """Have the workers set a player these questions, as it plays now. Each game makes an exam."""
    title = printable(title)[:MAX_TITLE]
    seed = chosen_seed(seed)
    return [_create(player, game, title, questions, seed, owner) for game, questions in by_game.items()]


@transaction.atomic
def request_solved(player: Player, game: RuleSet, owner: Account | None = None) -> Exam:
    """The same without a file. The job takes its questions from the solved game."""
    if not is_solved(game):
        raise Refusal(f"{game} is not solved here, so its exam needs a file.")
    return _create(player, game, SOLVED, [], chosen_seed(), owner)


def _create(
    player: Player, game: RuleSet, title: str, questions: Sequence[Question], seed: int, owner: Account | None
) -> Exam:
    directory.check_ready_for(player, game, by_worker=True)
    paper = {"title": title, "questions": questions, "positions": len(questions), "seed": seed}
    sitter = {"player": player, "game": game, "pinned": player.kind.version(game), "taken": timezone.now()}
    warning = player.kind.note(game, sitter["pinned"]) or ""
    exam = Exam.objects.create(owner=owner, warning=warning, **paper, **sitter)
    jobs.request(exam.work)
    return exam


@transaction.atomic
def delete(exams: Iterable[Exam]) -> None:
    for exam in exams:
        jobs.cancel(EXAM, [exam.pk])
        Exam.objects.filter(pk=exam.pk).delete()
        weights.prune(exam.player)


def marks_of(exam: Exam) -> marking.Marks:
    return marking.Marks(**exam.marks)


def remarks(marks: marking.Marks) -> list[str]:
    """What else a reader of these marks should know."""
    said = []
    if marks.forfeits:
        said.append(f"It forfeited {marks.forfeits:,} of them, and each counts as a mistake.")
    if marks.cut_short:
        moves = counted(marks.cut_short, "move")
        said.append(f"Its search was cut short on {moves} of {marks.positions:,}, as this game is slow to simulate.")
    return said


def progress(pk: int) -> Step | None:
    """None once it is finished."""
    for exam in Exam.objects.filter(pk=pk, finished=False).only("positions", "checked", "asked", "player"):
        if exam.checked < exam.positions or not exam.positions:
            return Step("Checking the positions", exam.checked, exam.positions, "positions")
        return Step(turns.pause_words([exam.player]) or "Taking the exam", exam.asked, exam.positions, "positions")
    return None


def step(lease: jobs.Lease) -> None:
    unfinished = Exam.objects.filter(pk=lease.subject, finished=False)
    changes = {}
    if exam := unfinished.first():
        questions = [Question(*each) for each in exam.questions]
        changes = (_compose if not questions else _check if exam.checked < len(questions) else _ask)(exam, questions)
    with lease.commit() as then:
        then.done = exam is None or "finished" in changes
        then.parked = bool(changes.pop("parked", False))
        if exam:
            unfinished.update(**changes)
            weights.prune(exam.player)


def _compose(exam: Exam, _: list[Question]) -> dict[str, object]:
    questions = marking.solved_questions(exam.game.engine, directory.standard(exam.game).kind.current_policy(exam.game))
    if not questions:
        raise Refusal(f"No position of {exam.game} was found in which a move is a mistake.")
    return {"questions": questions, "positions": len(questions), "checked": len(questions)}


def _check(exam: Exam, questions: list[Question]) -> dict[str, object]:
    """A fault late in a file should not wait for a slow player to reach it."""
    checked = exam.checked
    deadline = time.monotonic() + SLICE_SECONDS
    for question in questions[checked:]:
        marking.posed(exam.game.engine, question)
        checked += 1
        if time.monotonic() >= deadline:
            break
    return {"checked": checked}


def _ask(exam: Exam, questions: list[Question]) -> dict[str, object]:
    from players.policies.interface import NotYet  # loads the engine, which planning an exam does not need

    policy = exam.player.kind.policy(exam.game, exam.pinned)
    now = int(exam.taken.timestamp())
    marks = marks_of(exam)
    changes: dict[str, object] = {}
    try:
        marking.mark(exam.game.engine, policy, questions, exam.seed, now, marks, SLICE_SECONDS)
    except NotYet:
        changes["parked"] = True
    changes |= {"marks": vars(marks), "asked": marks.positions, "wrong": len(marks.mistakes)}
    if marks.positions == len(questions):
        changes |= {"finished": True, "questions": [], **dict.fromkeys(Exam.PINS)}
    return changes
