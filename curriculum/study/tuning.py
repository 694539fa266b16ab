"""Whether an AI is due to be tuned, and which of its sliders may move. `curriculum.tuning` does the work."""

from collections.abc import Mapping

from django.utils import timezone

from common.progress import Step
from common.seeds import derive
from curriculum.models import Lesson, Tuning
from curriculum.study.climbing import Sliders, next_trial
from games.models import RuleSet
from players import weights
from players.ai.algorithms import checked_settings
from players.ai.settings import PERSONALITY, Slider
from players.models import Player, Weights


def of_curriculum(ai: Player, lesson: Lesson) -> Tuning | None:
    """The tuning that must finish before the AI learns this lesson, if it is the first that has any matches."""
    if not ai.tune_curriculum or ai.weights.exists() or not lesson.parts.exists():
        return None
    start = {"seed": derive(lesson.seed, "tuning"), "start": _untouched(ai, weights.learner_of(ai).sliders)}
    tuning = ai.tunings.get_or_create(game=None, defaults=start)[0]
    return None if tuning.finished else tuning


def game_is_due(ai: Player) -> bool:
    if ai.tune_game_id is None or ai.tunings.filter(game=ai.tune_game_id).exclude(finished=None).exists():
        return False
    return ai.weights.filter(game=ai.tune_game_id, state=Weights.State.CURRENT).exists()


def of_game(ai: Player) -> Tuning | None:
    """The tuning that must finish before the AI plays, once it has no lessons pending."""
    if not game_is_due(ai):
        return None
    start = {"seed": derive(ai.lessons.latest("pk").seed, "tuning"), "start": _untouched(ai, PERSONALITY)}
    return ai.tunings.get_or_create(game=ai.tune_game, defaults=start)[0]


def is_ahead(ai: Player) -> bool:
    """Whether a tuning that was chosen for it has yet to finish."""
    return bool(_games_ahead(ai))


def give_up(ai: Player) -> None:
    """End the tunings that have not finished, with no slider moved. Call it in a transaction that has locked the AI."""
    ended = {"result": {}, "progress": {}, "stopped": True, "finished": timezone.now()}
    for game in _games_ahead(ai):
        ai.tunings.update_or_create(game=game, defaults=ended, create_defaults=ended | {"seed": 0, "start": {}})


def _games_ahead(ai: Player) -> list[RuleSet | None]:
    """The game of each tuning that has yet to finish; None stands for the curriculum."""
    chosen: list[RuleSet | None] = []
    if ai.tune_curriculum and not ai.weights.exists():
        chosen.append(None)
    if ai.tune_game:
        chosen.append(ai.tune_game)
    return [game for game in chosen if not ai.tunings.filter(game=game, finished__isnull=False).exists()]


def climb(tuning: Tuning) -> tuple[Sliders, Sliders | None]:
    """The best sliders so far, and those to try next; None once every slider is settled."""
    notches = {key: slider.notches for key, slider in _in_turn(tuning).items()}
    # At a game the last trial checks the result. On a curriculum the first measures the start.
    steps = [trial for trial in tuning.trials if "check" not in trial] if tuning.game_id else tuning.trials[1:]
    return next_trial(notches, tuning.start, (trial["helped"] for trial in steps))


def progress(tuning: Tuning) -> Step:
    doing = f"Tuning at {tuning.game}" if tuning.game else "Tuning to its curriculum"
    sliders = _in_turn(tuning)
    best, trial = climb(tuning)
    if trial is None:
        return Step(f"{doing}: checking the result", len(sliders), len(sliders), "sliders")
    moving = next(key for key in sliders if trial[key] != best[key])
    doing += f": trial {len(tuning.trials) + 1}, of {sliders[moving].label}"
    return Step(doing, [*sliders].index(moving), len(sliders), "sliders")


def _in_turn(tuning: Tuning) -> dict[str, Slider]:
    sliders = {**weights.learner_of(tuning.ai).sliders, **PERSONALITY}
    return {key: slider for key, slider in sliders.items() if key in tuning.start}


def first_step(ai: Player) -> Step:
    """The progress of a tuning at a game that is due, and that no worker has begun."""
    return Step(f"Getting ready to tune at {ai.tune_game}", 0, len(_untouched(ai, PERSONALITY)), "sliders")


def _untouched(ai: Player, sliders: Mapping[str, Slider]) -> dict[str, float]:
    """Those that its trainer has not moved: from where its parent has them, or else from their defaults."""
    origin = checked_settings(ai.algorithm).sliders
    if parent := ai.forked_from:
        same = parent.algorithm == ai.algorithm
        origin |= {key: value for key, value in parent.sliders.items() if same or key in PERSONALITY}
    return {key: ai.sliders[key] for key in sliders if ai.sliders[key] == origin[key]}
