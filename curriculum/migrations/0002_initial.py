import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("curriculum", "0001_initial"),
        ("games", "0001_initial"),
        ("players", "0001_initial"),
        ("tournaments", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="lesson",
            name="ai",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="lessons", to="players.player"
            ),
        ),
        migrations.AddField(
            model_name="lesson",
            name="player",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="players.player"
            ),
        ),
        migrations.AddField(
            model_name="lesson",
            name="tournament",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, to="tournaments.tournament"
            ),
        ),
        migrations.AddField(
            model_name="part",
            name="game",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="games.ruleset"),
        ),
        migrations.AddField(
            model_name="part",
            name="lesson",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="curriculum.lesson"
            ),
        ),
        migrations.AddField(
            model_name="strength",
            name="ai",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="strengths", to="players.player"
            ),
        ),
        migrations.AddField(
            model_name="strength",
            name="game",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="games.ruleset"),
        ),
        migrations.AddField(
            model_name="strength",
            name="opponent",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="players.player"),
        ),
        migrations.AddField(
            model_name="strength",
            name="weights",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to="players.weights"),
        ),
    ]
