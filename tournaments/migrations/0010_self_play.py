from collections import Counter, defaultdict
from typing import Any

from django.db import migrations, models
from django.db.models import Count, F, Q

LOSE, DRAW, WIN = 0, 1, 2


def count_once(apps: Any, _: Any) -> None:
    """A match in which a player held several seats was counted for each of them, as won, drawn or lost."""
    unrated = apps.get_model("tournaments", "Seat").objects.filter(number=None, standing__isnull=False)
    by_match = unrated.values_list("standing", "match").annotate(
        seats=Count("pk"),
        wins=Count("pk", filter=Q(outcome=WIN)),
        draws=Count("pk", filter=Q(outcome=DRAW)),
        losses=Count("pk", filter=Q(outcome=LOSE)),
    )
    changes: dict[int, Counter[str]] = defaultdict(Counter)
    for standing, _match, _seats, wins, draws, losses in by_match.filter(seats__gt=1).iterator():
        changes[standing].update(self_play=1, won=-wins, drawn=-draws, lost=-losses)
    standings = apps.get_model("tournaments", "Standing").objects
    for standing, change in changes.items():
        standings.filter(pk=standing).update(**{field: F(field) + by for field, by in change.items()})


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0009_learning_from_search_and_play")]

    operations = [
        migrations.AddField(model_name="standing", name="self_play", field=models.PositiveIntegerField(default=0)),
        migrations.RunPython(count_once),
    ]
