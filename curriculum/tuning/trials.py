"""The job that tunes an AI. Each slice does some of one trial; trials are not players, and leave no record."""

from dataclasses import replace
from typing import Any

from django.utils import timezone

from common.jobs import Lease
from common.seeds import derive
from curriculum.evaluation import pairs
from curriculum.models import Tuning
from curriculum.study import lessons
from curriculum.study.climbing import Sliders
from curriculum.study.learning import matches_of
from curriculum.study.tuning import climb
from games.models import RuleSet
from players.ai import examples, metrics
from players.ai.settings import Settings
from players.ai.training import Training
from players.models import Player
from players.policies.ai import AiPolicy
from tournaments.arithmetic.evidence import STRONGER

SLICE_SECONDS = 0.5
LOOKAHEAD = 10  # at most, in a trial at a game: Compare takes thousands of matches


def step(lease: Lease) -> None:
    tuning = Tuning.objects.filter(pk=lease.subject, finished=None).select_related("ai", "game").first()
    if tuning:
        tuning.result = _at_game(tuning, tuning.game) if tuning.game else _on_curriculum(tuning)
    with lease.commit() as then:
        then.done = tuning is None or tuning.result is not None
        if tuning:
            lessons.lock(ai := tuning.ai)
            tuning.finished = timezone.now() if then.done else None
            tuning.save()
            if tuning.result is not None:
                Player.objects.filter(pk=ai.pk).update(sliders=ai.sliders | tuning.result)
                lessons.count_pending(ai)


def _moved(tuning: Tuning, best: Sliders) -> Sliders:
    return {key: value for key, value in best.items() if value != tuning.start[key]}


def _on_curriculum(tuning: Tuning) -> Sliders | None:
    """Do one trial; the first is of the sliders as they are. Returns those that moved, once there are no more."""
    best, trial = climb(tuning) if tuning.trials else (tuning.start, tuning.start)
    if trial is None:
        return _moved(tuning, best)
    f1 = _f1(tuning.ai, Settings.of(tuning.ai.algorithm, tuning.ai.sliders | trial), tuning.seed)
    helped = all(f1 > each["score"] for each in tuning.trials if each["helped"])
    tuning.trials.append({"sliders": trial, "score": f1, "helped": helped})
    return None


def _f1(ai: Player, settings: Settings, seed: int) -> float:
    """Learn every other match of the first part of its lessons, and mark the predictions of the rest."""
    lesson = ai.lessons.filter(pending=True, parts__isnull=False).earliest("pk")
    part = lesson.parts.earliest("pk")
    matches = list(matches_of(lesson, part))
    game = part.game.engine
    training = Training(game, settings)
    for chunk in examples.chunks(game, matches[::2]):
        training.study(chunk, seed)
    training.calibrate()
    marks = b"".join(training.predict(chunk) for chunk in examples.chunks(game, matches[1::2]))
    return metrics.f1(100 * metrics.counts(marks)[0] / max(len(marks), 1))


def _at_game(tuning: Tuning, game: RuleSet) -> Sliders | None:
    """Go on with a trial. The last one compares the best with the start afresh, since one of many can win by luck."""
    best, trial = climb(tuning)
    if trial is None and (best == tuning.start or "check" in tuning.trials[-1]):
        return _moved(tuning, best) if best != tuning.start and tuning.trials[-1]["helped"] else {}
    rivals = (_policy(tuning.ai, game, each) for each in ((trial, best) if trial else (best, tuning.start)))
    progress = tuning.progress or pairs.begin(derive(tuning.seed, "trial", len(tuning.trials)))
    now = int(tuning.ai.lessons.latest("pk").learned.timestamp())  # type: ignore[union-attr]
    tuning.progress = pairs.play(SLICE_SECONDS, game.engine, next(rivals), next(rivals), progress, now)
    if (found := pairs.findings(tuning.progress))["verdict"]:
        figures = {key: found[key] for key in ("score", "interval", "matches")}
        role = {"sliders": trial} if trial else {"sliders": best, "check": True}
        tuning.trials.append({**role, **figures, "helped": found["verdict"] == STRONGER})
        tuning.progress = {}
    return None


def _policy(ai: Player, game: RuleSet, personality: Sliders) -> AiPolicy:
    own = ai.kind.current_policy(game)
    assert isinstance(own, AiPolicy), "it is tuned only at a game that it has studied"
    changes: dict[str, Any] = {key: float(value) for key, value in personality.items()}
    return replace(own.quicker(LOOKAHEAD), scorer=own.scorer._replace(**changes))
