"""A curriculum added up: by lesson, by game and by category."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.db.models import Count, F, Max, Q, Sum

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


class Content(NamedTuple):
    game: str
    matches: int
    revised: int = 0  # earlier matches, which were studied again among them


def covers(ai: Player, game: RuleSet) -> bool:
    """Whether an AI has studied a game, or has an item pending that holds matches of it."""
    unselected = ai.lessons.filter(selected=False)
    experienced = unselected.filter(source=Lesson.Source.PLAYER).values("player")
    return (
        Part.objects.filter(Q(lesson__ai=ai) | Q(lesson__ai__in=unselected.values("player")), game=game).exists()
        or Set.objects.filter(tournament__lesson__in=unselected, game=game).exists()
        or Standing.objects.filter(player__in=experienced, game=game).exists()
    )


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

    def contents(self, lesson: Lesson) -> list[Content]:
        """What a learned lesson held of each game."""
        if not lesson.searched:
            return [Content(game, matches) for game, matches in self.matches[lesson.pk].most_common()]
        from curriculum.study import entries  # loads NumPy, which most pages do without

        # A generation is played after all those that it revises, so its own matches have the highest ids.
        earlier = Part.objects.filter(lesson__ai=self.ai, lesson__searched=True, lesson__lt=lesson.pk)
        last_revised = earlier.aggregate(last=Max("highest_match", default=0))["last"]
        packed = lesson.parts.values_list("matches", flat=True)
        revised = sum(int((entries.unpack(each)["match"] <= last_revised).sum()) for each in packed)
        return [Content(game, matches - revised, revised) for game, matches in self.matches[lesson.pk].items()]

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
        sets = Set.objects.filter(tournament__lesson__coaching=run)
        matches = sets.aggregate(played=Sum("recorded", default=0))["played"]
        proof = self.ai.proofs.filter(game=run.game).first()
        if proof is None or not proofs.is_current(proof, weights.studied(self.ai.pk)):
            return CoachingEnd(run, matches, None, verifying=False)
        return CoachingEnd(run, matches, proof, verifying=jobs.is_going(proof.work))
