from typing import Any

from django.db import migrations, models


def nobody_has_seen_a_waiting_match_start(apps: Any, _: Any) -> None:
    apps.get_model("tournaments", "LiveSeat").objects.filter(live__waiting=True).update(saw_start=False)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0003_playground")]

    operations = [
        migrations.AddField("livematch", "notice", models.JSONField(default=dict)),
        migrations.AddField("liveseat", "saw_start", models.BooleanField(default=True)),
        migrations.RunPython(nobody_has_seen_a_waiting_match_start, migrations.RunPython.noop),
    ]
