import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0002_initial"),
        ("players", "0001_initial"),
        ("tournaments", "0002_sequels"),
    ]

    operations = [
        migrations.RenameField(
            model_name="livematch",
            old_name="length",
            new_name="step",
        ),
        migrations.AddField(
            model_name="livematch",
            name="clock_stopped",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="livematch",
            name="deadline",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="livematch",
            name="mover",
            field=models.SmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="livematch",
            name="offer",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="livematch",
            name="rated",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="livematch",
            name="rematch",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="tournaments.livematch"
            ),
        ),
        migrations.AddField(
            model_name="livematch",
            name="version",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="livematch",
            name="waiting",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="liveseat",
            name="decisions",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="liveseat",
            name="offered",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="liveseat",
            name="paused",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="liveseat",
            name="pick",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="liveseat",
            name="picked_at",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="liveseat",
            name="taken",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="liveseat",
            name="trials",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="liveseat",
            name="augmentation",
            field=models.CharField(
                choices=[
                    ("alone", "Alone"),
                    ("delegating", "Delegating"),
                    ("reviewing", "Reviewing"),
                    ("debating", "Debating"),
                ],
                default="alone",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="liveseat",
            name="context",
            field=models.SmallIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="liveseat",
            name="guest",
            field=models.CharField(blank=True, db_index=True, max_length=32),
        ),
        migrations.AlterField(
            model_name="match",
            name="ending",
            field=models.CharField(
                choices=[
                    ("rules", "by the rules"),
                    ("resigned", "by resignation"),
                    ("time", "on time"),
                    ("agreed", "by agreement"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="standing",
            name="augmentation",
            field=models.CharField(
                choices=[
                    ("alone", "Alone"),
                    ("delegating", "Delegating"),
                    ("reviewing", "Reviewing"),
                    ("debating", "Debating"),
                ],
                default="alone",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Threshold",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("holder", models.CharField(max_length=32)),
                ("score", models.FloatField()),
                (
                    "adviser",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="players.player"
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.ruleset"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("holder", "adviser", "game"), name="one_threshold")],
            },
        ),
    ]
