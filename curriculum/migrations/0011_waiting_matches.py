"""The few matches that a comparison or a tuning had under way are played again, from the same seeds."""

from typing import Any

from django.db import migrations


def restart(apps: Any, schema_editor: Any) -> None:
    for model in ("Comparison", "Tuning"):
        for row in apps.get_model("curriculum", model).objects.filter(progress__has_key="batch"):
            del row.progress["batch"]
            row.save(update_fields=["progress"])


class Migration(migrations.Migration):
    dependencies = [("curriculum", "0010_true_chances")]

    operations = [migrations.RunPython(restart)]
