import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("curriculum", "0002_initial"),
        ("games", "0002_initial"),
        ("players", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="lesson",
            name="checkpoint",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="strength",
            name="measured",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="Coaching",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("matches", models.PositiveIntegerField()),
                ("seed", models.BigIntegerField()),
                ("planned", models.PositiveIntegerField(default=0)),
                ("stopped", models.BooleanField(default=False)),
                (
                    "ai",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="coachings", to="players.player"
                    ),
                ),
                ("game", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="games.ruleset")),
            ],
        ),
        migrations.AddField(
            model_name="lesson",
            name="coaching",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="lessons",
                to="curriculum.coaching",
            ),
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("taken", models.DateTimeField()),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("walks", models.PositiveIntegerField(default=0)),
                ("positions", models.BigIntegerField(default=0)),
                ("finished", models.BooleanField(default=False)),
                ("losing_line", models.JSONField(null=True)),
                ("seat", models.SmallIntegerField(default=0)),
                ("context", models.SmallIntegerField(default=0)),
                ("game", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="games.ruleset")),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="verdicts", to="players.player"
                    ),
                ),
                (
                    "weights",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to="players.weights"),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("player", "game"), name="one_verdict")],
            },
        ),
    ]
