from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0012_contests_finals_and_links")]

    operations = [
        migrations.RemoveField(
            model_name="contest",
            name="hide_names",
        ),
        migrations.RemoveField(
            model_name="contest",
            name="listed_only",
        ),
        migrations.RemoveField(
            model_name="contest",
            name="standings",
        ),
    ]
