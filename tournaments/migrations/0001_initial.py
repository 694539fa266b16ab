import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("games", "0001_initial"),
        ("players", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="LiveMatch",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("seed", models.BigIntegerField()),
                ("started", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_moved", models.DateTimeField(default=django.utils.timezone.now)),
                ("length", models.PositiveIntegerField(default=0)),
                ("moves", models.BinaryField(default=b"")),
                ("game", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="games.ruleset")),
            ],
        ),
        migrations.CreateModel(
            name="LiveSeat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seat", models.SmallIntegerField()),
                ("guest", models.CharField(blank=True, max_length=32)),
                (
                    "augmentation",
                    models.CharField(
                        choices=[("alone", "Alone"), ("reviewing", "Reviewing")], default="alone", max_length=10
                    ),
                ),
                ("context", models.SmallIntegerField()),
                (
                    "adviser",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="players.player"
                    ),
                ),
                (
                    "live",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="tournaments.livematch"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="players.player"
                    ),
                ),
                (
                    "weights",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to="players.weights"),
                ),
            ],
            options={
                "ordering": ["seat"],
            },
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField(null=True)),
                ("seed", models.BigIntegerField()),
                ("played", models.DateTimeField()),
                ("ending", models.CharField(choices=[("rules", "Rules"), ("resigned", "Resigned")], max_length=10)),
                ("length", models.PositiveIntegerField()),
                ("fingerprint", models.BigIntegerField()),
                ("moves", models.BinaryField()),
                ("game", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="games.ruleset")),
            ],
        ),
        migrations.AddField(
            model_name="livematch",
            name="match",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="live", to="tournaments.match"
            ),
        ),
        migrations.CreateModel(
            name="Set",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("planned", models.PositiveIntegerField()),
                ("opening", models.PositiveSmallIntegerField(default=0)),
                ("recorded", models.PositiveIntegerField(default=0)),
                ("moves", models.BigIntegerField(default=0)),
                ("seconds", models.FloatField(default=0)),
                ("outcomes", models.JSONField(default=list)),
                ("distinct", models.PositiveIntegerField(null=True)),
                ("game", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="games.ruleset")),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="match",
            name="set",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="matches",
                to="tournaments.set",
            ),
        ),
        migrations.CreateModel(
            name="Entrant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("player", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="players.player")),
                (
                    "weights",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to="players.weights"),
                ),
                (
                    "set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="entrants", to="tournaments.set"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "augmentation",
                    models.CharField(
                        choices=[("alone", "Alone"), ("reviewing", "Reviewing")], default="alone", max_length=10
                    ),
                ),
                ("mu", models.FloatField(default=25.0)),
                ("sigma", models.FloatField(default=8.333333333333334)),
                ("margin", models.FloatField(default=0.7404666)),
                ("rated", models.PositiveIntegerField(default=0)),
                ("top_burst", models.FloatField(default=0)),
                ("last_match", models.DateTimeField(null=True)),
                ("won", models.PositiveIntegerField(default=0)),
                ("drawn", models.PositiveIntegerField(default=0)),
                ("lost", models.PositiveIntegerField(default=0)),
                ("moves", models.BigIntegerField(default=0)),
                ("seconds", models.FloatField(default=0)),
                ("marks", models.BinaryField(default=b"")),
                ("game", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="games.ruleset")),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="standings", to="players.player"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seat", models.SmallIntegerField()),
                ("context", models.SmallIntegerField()),
                ("outcome", models.SmallIntegerField()),
                ("mu", models.FloatField()),
                ("sigma", models.FloatField()),
                ("expected_win", models.FloatField()),
                ("expected_draw", models.FloatField()),
                ("number", models.PositiveIntegerField(null=True)),
                ("mu_after", models.FloatField()),
                ("sigma_after", models.FloatField()),
                (
                    "adviser",
                    models.ForeignKey(
                        db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, to="players.player"
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="tournaments.match"
                    ),
                ),
                (
                    "standing",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="tournaments.standing",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Favoritism",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("history", models.JSONField(default=list)),
                ("last_match", models.DateTimeField(null=True)),
                (
                    "a",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="favoritism",
                        to="tournaments.standing",
                    ),
                ),
                (
                    "b",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tournaments.standing"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("in_play", models.BooleanField()),
                ("moves_studied", models.BigIntegerField()),
                ("predictions", models.BigIntegerField(default=0)),
                ("tactical", models.BigIntegerField(default=0)),
                ("strategic", models.BigIntegerField(default=0)),
                (
                    "standing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tallies", to="tournaments.standing"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tournament",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=120)),
                ("key", models.TextField(editable=False, unique=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "type",
                    models.CharField(
                        choices=[("benchmark", "Benchmark"), ("social", "Social"), ("other", "Other")],
                        default="other",
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("planned", "Planned"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("aborted", "Aborted"),
                            ("failed", "Failed"),
                        ],
                        default="planned",
                        max_length=10,
                    ),
                ),
                ("seed", models.BigIntegerField(null=True)),
                ("needed", models.BooleanField(default=False)),
                ("started", models.DateTimeField(null=True)),
                ("last_recorded", models.DateTimeField(null=True)),
                ("pace", models.FloatField(null=True)),
                ("failure", models.TextField(blank=True)),
                ("archived", models.BooleanField(default=False)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="set",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="sets", to="tournaments.tournament"
            ),
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fixtures", models.JSONField()),
                ("flags", models.JSONField()),
                ("played", models.BinaryField(null=True)),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="batches", to="tournaments.tournament"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(fields=("set", "number"), name="recorded_once"),
        ),
        migrations.AddConstraint(
            model_name="standing",
            constraint=models.UniqueConstraint(fields=("player", "game", "augmentation"), name="one_standing"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(fields=["standing", "number"], name="rating_history"),
        ),
        migrations.AddConstraint(
            model_name="favoritism",
            constraint=models.UniqueConstraint(fields=("a", "b"), name="one_row_a_pair"),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(fields=("standing", "in_play", "moves_studied"), name="one_tally"),
        ),
    ]
