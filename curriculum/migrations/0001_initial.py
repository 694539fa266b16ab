from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Lesson",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "source",
                    models.CharField(
                        choices=[("tournament", "Tournament"), ("player", "Player"), ("curriculum", "Curriculum")],
                        max_length=10,
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("seed", models.BigIntegerField()),
                ("limits", models.JSONField(default=dict)),
                ("since", models.DateField(null=True)),
                ("until", models.DateField(null=True)),
                ("only_anomalies", models.BooleanField(default=False)),
                ("revision", models.BooleanField(default=False)),
                ("sitting", models.BigIntegerField(null=True)),
                ("selected", models.BooleanField(default=False)),
                ("pending", models.BooleanField(default=True)),
                ("learned", models.DateTimeField(null=True)),
                ("relearned", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Part",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("lowest_match", models.BigIntegerField()),
                ("highest_match", models.BigIntegerField()),
                ("match_count", models.PositiveIntegerField()),
                ("moves", models.PositiveIntegerField()),
                ("categories", models.JSONField()),
                ("done", models.BooleanField(default=False)),
                ("matches", models.BinaryField()),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Strength",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("moves_studied", models.BigIntegerField()),
                ("taken", models.DateTimeField()),
                ("matches", models.PositiveIntegerField(default=0)),
                ("points", models.FloatField(default=0)),
            ],
        ),
    ]
