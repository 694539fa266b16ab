"""The wave that a tournament had under way is played again, from the same seeds and flags."""

from typing import Any

from django.db import migrations


def restart(apps: Any, schema_editor: Any) -> None:
    for batch in apps.get_model("tournaments", "Batch").objects.all():
        batch.waiting = [[number, None] for number, *_ in batch.fixtures]
        batch.played = None
        batch.save()


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0014_waiting_matches")]

    operations = [migrations.RunPython(restart, migrations.RunPython.noop)]
