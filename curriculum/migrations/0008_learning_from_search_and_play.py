import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("curriculum", "0007_pins_of_any_player"),
        ("games", "0002_initial"),
        ("players", "0003_agents"),
        ("tournaments", "0009_learning_from_search_and_play"),
    ]

    operations = [
        migrations.AddField(
            model_name="lesson",
            name="pace",
            field=models.FloatField(default=1),
        ),
        migrations.AddField(
            model_name="lesson",
            name="searched",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="lesson",
            name="teachers",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="lesson",
            name="source",
            field=models.CharField(
                choices=[
                    ("tournament", "Tournament"),
                    ("player", "Player"),
                    ("curriculum", "Curriculum"),
                    ("taught", "Taught"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Tuning",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seed", models.BigIntegerField()),
                ("start", models.JSONField()),
                ("trials", models.JSONField(default=list)),
                ("progress", models.JSONField(default=dict)),
                ("result", models.JSONField(null=True)),
                ("finished", models.DateTimeField(null=True)),
                (
                    "ai",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tunings", to="players.player"
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.ruleset"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Experience",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("match", models.BigIntegerField()),
                ("teachers", models.JSONField()),
                ("watched", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[("new", "New"), ("awaits", "Awaits Verdict"), ("done", "Done")],
                        default="new",
                        max_length=10,
                    ),
                ),
                ("worst_move", models.JSONField(null=True)),
                (
                    "ai",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="experiences", to="players.player"
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("tournament", None)), fields=("match", "ai"), name="learned_once"
                    )
                ],
            },
        ),
    ]
