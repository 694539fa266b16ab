"""A curriculum added up: by lesson, by game and by category."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.db.models import Count, F, Q

from common import jobs
from curriculum.evaluation import proofs
from curriculum.models import CATEGORIES, TAUGHT, Coaching, Lesson, Part, Proof
from games.models import RuleSet
from players import weights
from players.models import Player
from tournaments.models import Set, Standing


class CoachingEnd(NamedTuple):
    run: Coaching
    matches: int  # played and studied
    proof: Proof | None  # on the weights that it has now
    verifying: bool


class Overview:
    def __init__(self, ai: Player) -> None:
        self.ai = ai
        self.matches: dict[int, Counter[str]] = defaultdict(Counter)  # by lesson and game
        self.moves: dict[str, Counter[str]] = defaultdict(Counter)  # learned, by game and category
        self.latest_game: str | None = None
        fields = "lesson", "lesson__pending", "game__name", "match_count", "categories"
        for lesson, pending, game, matches, moves in Part.objects.filter(lesson__ai=ai).values_list(*fields):
            self.matches[lesson][game] += matches
            if not pending:
                self.moves[game].update(dict(zip(CATEGORIES, moves, strict=False)))
                self.latest_game = self.matches[lesson].most_common(1)[0][0]

    def pie(self, game: str | None, by_game: bool) -> list[tuple[str, int]]:
        shown = {name: moves for name, moves in self.moves.items() if game in (None, name)}
        if by_game:
            return sorted(((name, moves.total()) for name, moves in shown.items()), key=lambda each: -each[1])
        slices = [(category, sum(moves[category] for moves in shown.values())) for category in CATEGORIES]
        return slices if slices[TAUGHT][1] else slices[:TAUGHT]

    def main_game(self) -> RuleSet | None:
        """The game most common among its pending tournaments, or else in its latest lesson.

        Failing those, it is the latest game of a player that it is to study, of its own, or of its parent.
        """
        pending = Set.objects.filter(tournament__lesson__ai=self.ai, tournament__lesson__pending=True)
        common = pending.values_list("game__name").annotate(sets=Count("pk")).order_by("-sets", "game").first()
        if name := common[0] if common else self.latest_game:
            return RuleSet.named(name)
        teachers = self.ai.lessons.filter(pending=True).values("player")
        known = Standing.objects.filter(Q(player__in=teachers) | Q(player__in=[self.ai.pk, self.ai.forked_from_id]))
        latest = known.select_related("game").order_by(F("last_match").desc(nulls_last=True)).first()
        return latest.game if latest else None

    def coaching_end(self, latest: Lesson | None) -> CoachingEnd | None:
        """How coaching ended, if its latest learned lesson was the last of a run."""
        if not (latest and (run := latest.coaching)) or run.lessons.filter(pending=True).exists():
            return None
        matches = sum(self.matches[pk].total() for pk in run.lessons.values_list("pk", flat=True))
        proof = self.ai.proofs.filter(game=run.game).first()
        if proof is None or not proofs.is_current(proof, weights.studied(self.ai.pk)):
            return CoachingEnd(run, matches, None, verifying=False)
        return CoachingEnd(run, matches, proof, verifying=jobs.is_going(proof.work))
