from typing import Any

from django.db import migrations, models


def mark_cancelled(apps: Any, schema_editor: Any) -> None:
    """A cancelled job was known by how its cause ended."""
    apps.get_model("common", "Job").objects.filter(failure__endswith=", an Admin, cancelled it.").update(cancelled=True)


class Migration(migrations.Migration):
    dependencies = [("common", "0002_turns_and_workers")]

    operations = [
        migrations.AddField("job", "cancelled", models.BooleanField(default=False)),
        migrations.CreateModel(
            "RateCount",
            [
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("count", models.IntegerField()),
                ("ends", models.FloatField(db_index=True)),
            ],
        ),
        migrations.RunPython(mark_cancelled),
    ]
