"""Work that the last release left under way goes on to the results that it would have had."""

import math
from dataclasses import asdict
from importlib import import_module

from django.apps import apps

from common.jobs import runner
from curriculum.evaluation import comparisons, pairs
from games.models import RuleSet
from players.models import Player
from tests.helpers import drain, plan, record_of, run
from tournaments.report import reports
from tournaments.report.measuring import Measurement
from tournaments.running import lifecycle, steps


def test_a_waves_batches_are_played_again(db, monkeypatch):
    monkeypatch.setattr(steps, "SLICE_SECONDS", 0)
    cup = plan("Tic-Tac-Toe", "MCTS-100", "MCTS-100", matches=8)
    lifecycle.start(cup, 1)
    while not cup.unrecorded():
        runner.run_slice()
    cup.batches.exclude(played=None).update(played=b"in the old form")
    cup.batches.update(waiting=[])
    import_module("tournaments.migrations.0015_restart_batches").restart(apps, None)
    drain()
    assert record_of(cup)[0] == record_of(run(plan("Tic-Tac-Toe", "MCTS-100", "MCTS-100", matches=8)))[0]


def test_a_comparison_plays_its_batch_again(db):
    terms = RuleSet.named("Connect4"), Player.named("MCTS-100"), Player.named("Random"), 400, 1
    old, new = comparisons.request(*terms), comparisons.request(*terms)
    kept = {key: value for key, value in old.progress.items() if key not in ("waiting", "ended", "cut_short")}
    old.progress = kept | {"batch": [{"points": 1.0, "forfeiter": None}, [1, 0, 0, ""]]}
    old.save()
    import_module("curriculum.migrations.0011_waiting_matches").restart(apps, None)
    drain()
    for each in (old, new):
        each.refresh_from_db()
    assert pairs.findings(old.progress) == pairs.findings(new.progress) and old.ended


def test_a_report_goes_on_with_the_matches_that_it_had_lined_up(db):
    game = RuleSet.named("Connect4")
    report = reports.request(game.rules, None)
    measured, whole = Measurement(report.seed, 10**8), Measurement(report.seed, 10**8)
    while not any(len(probe.waiting) > 1 for probe in measured.probes):
        measured.advance(game.engine, 0)
        if not measured.probes[0].waiting:
            measured.probes[0].deal(math.inf)
    report.measured = asdict(measured)
    old = [each | {"waiting": dict(each["waiting"])} for each in report.measured.pop("probes")]
    report.measured["series"] = old
    report.save()
    import_module("tournaments.report.migrations.0002_probes").convert(apps, None)
    drain()
    report.refresh_from_db()
    whole.advance(game.engine, math.inf)
    assert Measurement.restored(report.measured) == whole
