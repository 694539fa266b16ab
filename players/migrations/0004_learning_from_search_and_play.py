import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0002_initial"),
        ("players", "0003_agents"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="continuous",
            field=models.CharField(
                choices=[
                    ("on", "Continuous Learning On"),
                    ("off", "Continuous Learning Off"),
                    ("losses", "Always Learn Losses"),
                ],
                default="off",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="player",
            name="teachers",
            field=models.CharField(
                choices=[
                    ("owner", "Only its owner"),
                    ("signed-in", "Anyone who is signed in"),
                    ("anyone", "Guests too"),
                ],
                default="owner",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="player",
            name="tune_curriculum",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="player",
            name="tune_game",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="games.ruleset"
            ),
        ),
    ]
