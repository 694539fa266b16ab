from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("players", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("Door", "players_door"),
                migrations.RenameModel("Door", "SiteSettings"),
            ]
        ),
        migrations.AddField("player", "relearning", models.JSONField(default=list)),
        migrations.AddField("weights", "features_version", models.SmallIntegerField(default=1)),
    ]
