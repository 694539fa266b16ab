"""The report on a run of the acceptance plan: one page of HTML that needs no other file."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString

from common.web.charts import LineChart
from curriculum.acceptance.plan import FIRST_GAME, Cohort, Measured, Run
from curriculum.evaluation import plotting
from curriculum.evaluation.curves import Curve
from games.models import RuleSet
from games.position import Position
from players.ai.labels import by_outcome
from players.models import RANDOM, Player
from players.policies.interface import Judgement, Viewpoint
from tournaments.record.results import crosstable, results

_STYLES = ("base", "components", "charts", "board")
MOVES_BEFORE_ANALYSIS = 4


def page(run: Run) -> str:
    best = run.best
    (after, before) = run.forks
    position = Position.start(best.game.engine)
    now = int(time.time())
    for _ in range(MOVES_BEFORE_ANALYSIS):
        position = position.after([_view(best, position, now).decision(0).move])
    judged = _view(best, position, now).judgements()
    context = {
        "run": run,
        "made": timezone.now(),
        "style": SafeString("".join(Path(str(finders.find(f"css/{name}.css"))).read_text("utf-8") for name in _STYLES)),
        "cohorts": [_cohort(each) for each in run.cohorts],
        "coached": [_coached(each) for each in run.coached],
        "coached_charts": _charts([(each.ai, each.game) for each in run.coached], "strength", "yardstick"),
        "best": best,
        "board": best.game.engine.board(position.state, None, {each.move: each.score for each in judged}, ""),
        "board_template": best.game.engine.board_template,
        "judged": [_judged(position, each) for each in judged[:5]],
        "shifts": _view(best, position, now).shifts(judged[0].move)[:5],
        "fork_rows": [best, after, before],
        "same_scores": _view(after, position, now).judgements() == judged,
        "as_strong": after.against_standard["intervals"]["score"][1] >= best.against_standard["intervals"]["score"][0],
        "no_better_than_random": before.against_random["intervals"]["score"][0] <= 0.5,
    }
    return render_to_string("curriculum/acceptance.html", context)


def _view(measured: Measured, position: Position, now: int) -> Viewpoint:
    return Viewpoint(position, measured.ai.kind.current_policy(measured.game), 0, now)


def _judged(position: Position, judgement: Judgement) -> dict[str, Any]:
    move = position.game.move_text(judgement.move)
    return {"move": move, "score": judgement.score, **by_outcome(judgement.probabilities)}


def _charts(pupils: Sequence[tuple[Player, RuleSet]], *scores: str) -> list[LineChart]:
    return plotting.charts(plotting.series_of([Curve(ai, game, score) for score in scores for ai, game in pupils]))


def _cohort(cohort: Cohort) -> dict[str, Any]:
    game = RuleSet.named(FIRST_GAME)
    ais = {ai.name: ai for ai in cohort.ais}
    rows = []
    for name, row in crosstable(results(cohort.benchmark)).items():
        if ai := ais.get(name):
            (points, matches) = row[""]
            (from_random, with_random) = row[RANDOM]
            shares = {"random": from_random / with_random, "others": (points - from_random) / (matches - with_random)}
            rows.append({"ai": ai, "standing": ai.standings.get(game=game), **shares})
    charts = _charts([(ai, game) for ai in cohort.ais], "strength", "yardstick", "accuracy", "rating")
    return {"curriculum": cohort.curriculum, "rows": rows, "charts": charts}


def _coached(measured: Measured) -> dict[str, Any]:
    return {"measured": measured, "matches": measured.ai.coachings.get().planned, "proof": measured.ai.proofs.first()}
