import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0010_self_play"),
    ]

    operations = [
        migrations.AddField(
            model_name="contest",
            name="invitation",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="contest",
            name="publish_names",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="contestmatch",
            name="cut_short",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="contestmatch",
            name="opponent_cut_short",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="entry",
            name="exact_against",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="set",
            name="cut_short",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="entry",
            name="name",
            field=models.TextField(blank=True),
        ),
        migrations.CreateModel(
            name="Final",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("began", models.DateTimeField()),
                ("matches", models.PositiveIntegerField()),
                ("by_exact", models.BooleanField(default=False)),
                ("rows", models.JSONField()),
                ("bots_cut_short", models.JSONField(default=dict)),
                (
                    "contest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="finals", to="tournaments.contest"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
    ]
