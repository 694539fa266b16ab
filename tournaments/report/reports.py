"""Asking for a report, the job that makes it, and what it says."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db import transaction

from common import jobs
from common.errors import Refusal
from common.files.sheets import Sheet
from common.models import Job
from common.progress import Step
from common.seeds import chosen_seed
from games import registry
from games.interface import Rules
from games.models import RuleSet, digest_of
from games.outcomes import OUTCOME_NAMES
from players.models import Account
from tournaments.report import remedies, stock, words
from tournaments.report.findings import Findings
from tournaments.report.measuring import WORK_A_SECOND, Measurement
from tournaments.report.models import REPORT, Report
from tournaments.report.probes import OPENINGS

SLICE_SECONDS = 1.0
UNDER_WAY = 3  # for one account
DRAFTS_KEPT = 30  # for one account: its newest reports on rules that are no saved game


def _key(rules: Rules, seed: int | None) -> dict[str, Any]:
    seed = stock.SEED if seed is None else chosen_seed(seed)
    return {"digest": digest_of(rules.family, rules), "seed": seed, "seconds": settings.REPORT_SECONDS}


def find(rules: Rules) -> Report | None:
    return Report.objects.filter(**_key(rules, None)).first()


@transaction.atomic
def request(rules: Rules, owner: Account | None, seed: int | None = None) -> Report:
    """The report on these rules. If there is none, or it has stopped, the workers are asked for it."""
    key = _key(rules, seed)
    start = asdict(Measurement(key["seed"], key["seconds"] * WORK_A_SECOND))
    fields = {"family": rules.family, "record": rules.record(), "summary": rules.summary(), "owner": owner}
    report, new = Report.objects.get_or_create(**key, defaults=fields | {"measured": start})
    if new and owner:
        _keep_within_limits(owner)
    if not report.finished:
        jobs.request(report.work)
    return report


def _keep_within_limits(owner: Account) -> None:
    Account.objects.select_for_update().get(pk=owner.pk)
    if Job.objects.filter(kind=REPORT, owner=owner.pk, failure="").count() >= UNDER_WAY:
        raise Refusal(f"You have {UNDER_WAY} reports under way. Ask for this one when one of them is ready.")
    drafts = Report.objects.filter(owner=owner).exclude(digest__in=RuleSet.objects.values("digest"))
    oldest = list(drafts.order_by("-pk").values_list("pk", flat=True)[DRAFTS_KEPT:])
    jobs.cancel(REPORT, oldest)
    Report.objects.filter(pk__in=oldest).delete()


def step(lease: jobs.Lease) -> None:
    report = Report.objects.filter(pk=lease.subject).first()
    if report is None:  # it was dropped, and its job with it
        raise jobs.LeaseLost
    measured = Measurement.restored(report.measured)
    measured.advance(registry.load(report.rules), SLICE_SECONDS)
    with lease.commit() as then:
        then.done = measured.step() is None
        Report.objects.filter(pk=report.pk).update(measured=asdict(measured), finished=then.done)


def progress(pk: int) -> Step | None:
    """None once it is finished, has stopped or is gone."""
    stored = Report.objects.filter(pk=pk).values_list("measured", flat=True)
    return next((Measurement.restored(each).step() for each in stored if jobs.is_going(jobs.Work(REPORT, pk))), None)


def last_draft(report: Report, designer: Account) -> Report | None:
    """The designer's finished report before this one, on other rules of the same family. A stock game has none."""
    if RuleSet.objects.filter(creator=None, digest=report.digest).exists():
        return None
    earlier = Report.objects.filter(owner=designer, family=report.family, finished=True, pk__lt=report.pk)
    return earlier.exclude(digest=report.digest).order_by("pk").last()


def findings(report: Report) -> Findings:
    return Findings(Measurement.restored(report.measured))


def described(report: Report) -> dict[str, Any]:
    """A finished report, as the command and the API give it."""
    found = findings(report)
    intervals = {"first_seat": found.scores[0], "draws": found.draws, "depth": found.depth}
    return found.figures() | {
        "words": words.sentences(found, registry.load(report.rules)),
        "to_try": remedies.things_to_try(found, registry.load(report.rules)),
        "intervals": {name: [round(each.low, 4), round(each.high, 4)] for name, each in intervals.items()},
        "simulations": found.top.skill,
        "seed": report.seed,
    }


def sheet(report: Report) -> Sheet:
    """Every tally of a finished report."""
    measured = Measurement.restored(report.measured)
    text = registry.load(report.rules).move_text

    def rows() -> Iterator[list[Any]]:
        for probe in measured.probes:
            names = map(text, measured.first_moves) if probe.part == OPENINGS else words.SEATS
            for name, outcomes in zip(names, probe.outcomes, strict=False):
                yield [probe.part, probe.skill, name, *outcomes, round(probe.moves / probe.matches, 2)]

    return Sheet(["part", "simulations", "seat_or_move", *OUTCOME_NAMES, "moves_a_match"], rows())
