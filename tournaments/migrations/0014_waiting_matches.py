from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0013_contests_old_columns")]

    operations = [
        migrations.RemoveField("batch", "cut"),
        migrations.AddField("batch", "waiting", models.JSONField(default=list)),
    ]
