"""Whether an AI is due to be tuned, and which of its sliders may move. `curriculum.tuning` does the work."""

from collections.abc import Mapping

from common.seeds import derive
from curriculum.models import Lesson, Tuning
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


def _untouched(ai: Player, sliders: Mapping[str, Slider]) -> dict[str, float]:
    """Those that its trainer has not moved: from where its parent has them, or else from their defaults."""
    origin = checked_settings(ai.algorithm).sliders
    if parent := ai.forked_from:
        same = parent.algorithm == ai.algorithm
        origin |= {key: value for key, value in parent.sliders.items() if same or key in PERSONALITY}
    return {key: ai.sliders[key] for key in sliders if ai.sliders[key] == origin[key]}
