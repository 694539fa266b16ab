"""A curriculum added up: by lesson, by game and by category."""

from collections import Counter, defaultdict

from django.db.models import Count

from curriculum.models import CATEGORIES, Part
from games.models import RuleSet
from players.models import Player
from tournaments.models import Set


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
                self.moves[game].update(dict(zip(CATEGORIES, moves, strict=True)))
                self.latest_game = self.matches[lesson].most_common(1)[0][0]

    def pie(self, game: str | None, by_game: bool) -> list[tuple[str, int]]:
        shown = {name: moves for name, moves in self.moves.items() if game in (None, name)}
        if by_game:
            return sorted(((name, moves.total()) for name, moves in shown.items()), key=lambda each: -each[1])
        return [(category, sum(moves[category] for moves in shown.values())) for category in CATEGORIES]

    def main_game(self) -> RuleSet | None:
        """The game most common among its pending tournaments, or else in its latest lesson."""
        pending = Set.objects.filter(tournament__lesson__ai=self.ai, tournament__lesson__pending=True)
        common = pending.values_list("game__name").annotate(sets=Count("pk")).order_by("-sets", "game").first()
        name = common[0] if common else self.latest_game
        return RuleSet.named(name) if name else None
