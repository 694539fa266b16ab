"""A report's series are now called probes, and keep their waiting matches as every series does."""

from typing import Any

from django.db import migrations


def convert(apps: Any, schema_editor: Any) -> None:
    for report in apps.get_model("report", "Report").objects.all():
        report.measured["probes"] = report.measured.pop("series")
        for probe in report.measured["probes"]:
            probe["waiting"] = sorted([int(number), progress] for number, progress in probe["waiting"].items())
        report.save(update_fields=["measured"])


class Migration(migrations.Migration):
    dependencies = [("report", "0001_initial")]

    operations = [migrations.RunPython(convert)]
