"""Asking for a review, the job that makes it, and what it says."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from common import jobs
from common.errors import Refusal
from common.models import Job
from common.progress import Step
from games.models import RuleSet
from games.outcomes import LOSE, WIN
from games.position import OFFER_DRAW, Position
from games.records.replay import play_numbered, spelled_out
from players.models import Account
from players.policies.moves import unpack
from tournaments.models import ContestMatch, Match
from tournaments.review import judges
from tournaments.review.analysis import words
from tournaments.review.analysis.analysing import Analysis
from tournaments.review.analysis.findings import Findings
from tournaments.review.models import AUDITION, REVIEW, Review

SLICE_SECONDS = 1.0
UNDER_WAY_FOR_A_USER, UNDER_WAY_FOR_GUESTS = 20, 200  # the guests' is for all of them together
KEPT = 20_000  # those that were asked for last


class Played(NamedTuple):
    """All that a review depends on."""

    game: RuleSet
    moves: list[int]  # with the events of chance
    outcomes: list[int] | None  # None if the match is unfinished

    @classmethod
    def recorded(cls, match: Match) -> "Played":
        outcomes = match.seats.order_by("seat").values_list("outcome", flat=True)
        return cls(match.game, unpack(match.moves)["move"].tolist(), list(outcomes))

    @classmethod
    def in_contest(cls, match: ContestMatch) -> "Played":
        game = match.entry.contest.game
        moves = unpack(match.moves)["move"].tolist()
        end = Position.start(game.engine).after(moves)
        forfeited = [LOSE if seat == match.forfeit_seat else WIN for seat in range(game.rules.players)]
        return cls(game, moves, end.outcome_codes if end.over else forfeited)

    @classmethod
    def typed(cls, game: RuleSet, texts: Sequence[str]) -> "Played":
        position = Position.start(game.engine)
        moves = []
        for number, text in enumerate(spelled_out(position, texts), 1):
            following = play_numbered(position, number, text)
            if text.strip().lower() != OFFER_DRAW:
                moves.append(position.read(text))
            position = following
        if not moves:
            raise Refusal("Give the moves of the match to review.")
        return cls(game, moves, position.outcome_codes if position.over else None)

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([self.moves, self.outcomes]).encode()).hexdigest()


def find(played: Played) -> Review | None:
    return Review.objects.filter(game=played.game, digest=played.digest).select_related("game").first()


@transaction.atomic
def request(played: Played, owner: Account | None) -> Review:
    """The review of these moves. The workers are asked for it if there is none, or if it may now be judged better."""
    start = asdict(Analysis(played.moves, played.outcomes))
    key = {"game": played.game, "digest": played.digest}
    review, _ = Review.objects.select_for_update().get_or_create(**key, defaults={"analysis": start, "owner": owner})
    if review.findings and not all(review.findings["exact"]) and review.field != judges.field_of(played.game):
        review.findings = None
        review.owner = owner
    review.asked = timezone.now()
    review.save(update_fields=["findings", "owner", "asked"])
    if not (review.findings or jobs.is_going(review.work)):
        _keep_within_limits(review.owner)
        jobs.request(review.work)
    return review


def _keep_within_limits(owner: Account | None) -> None:
    limit = UNDER_WAY_FOR_A_USER if owner else UNDER_WAY_FOR_GUESTS
    if Job.objects.filter(kind=REVIEW, owner=owner.pk if owner else 0, failure="").count() >= limit:
        whose = "You have" if owner else "Guests have"
        raise Refusal(f"{whose} {limit} reviews under way, which is the limit. Ask again in a minute.")
    if oldest := list(Review.objects.order_by("-asked").values_list("pk", flat=True)[KEPT:]):
        jobs.cancel(REVIEW, oldest)
        Review.objects.filter(pk__in=oldest).delete()


def step(lease: jobs.Lease) -> None:
    review = Review.objects.filter(pk=lease.subject, findings__isnull=True).select_related("game").first()
    if review is None:
        lease.finish()
        return
    field = judges.field_of(review.game)
    if judges.await_audition(lease, review.game):
        return
    judge, credit = judges.best(review.game)
    analysis = Analysis.restored(review.analysis)
    found = analysis.advance(review.game.engine, judge, SLICE_SECONDS)
    changes: dict[str, Any] = {"analysis": asdict(Analysis(analysis.moves, analysis.outcomes) if found else analysis)}
    if found:
        changes |= {"findings": asdict(found), "judge": credit, "field": field}
    with lease.commit() as then:
        Review.objects.filter(pk=review.pk).update(**changes)
        then.done = found is not None


def progress(pk: int) -> Step | None:
    """None once it is finished, has stopped or is gone."""
    review = Review.objects.filter(pk=pk).defer("findings").first()
    if review is None or not jobs.is_going(review.work):
        return None
    if jobs.is_going(jobs.Work(AUDITION, review.game_id)):
        return Step("Finding the site’s best judge of this game")
    return Analysis.restored(review.analysis).step()


def described(review: Review) -> dict[str, Any]:
    """A finished review, as the command and the API give it. Seats count from 1."""
    found = Findings.restored(review.findings)
    engine = review.game.engine
    credit = judges.Credit(*review.judge)
    names = [f"seat {seat + 1}" for seat in found.seats]
    turning = found.turning()
    moves = [
        {
            "number": each.number,
            "move": engine.move_text(each.move),
            "seat": each.seat + 1,
            "mark": each.mark,
            "better": None if each.better is None else engine.move_text(each.better),
            "loss": each.loss,
            "proved": each.proved,
            "chance": each.after,
            "punishment": [*map(engine.move_text, each.punishment)],
            "reasons": each.reasons,
            "faults": each.faults,
        }
        for each in found.moves
    ]
    return {
        "headline": words.headline(found, engine, names),
        "turning": turning and turning.number,
        "moves": moves,
        "accuracy": [*map(found.accuracy, found.seats)],
        "luck": [*map(found.luck, found.seats)] if found.has_luck else None,
        "judge": credit.name,
        "advice": credit.advice if credit.advice and not all(each.proved for each in found.moves) else None,
    }
