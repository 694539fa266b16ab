import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("curriculum", "0004_strength_progress")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("Verdict", "curriculum_verdict"),
                migrations.RenameModel("Verdict", "Proof"),
                migrations.AlterField(
                    "Proof",
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="proofs", to="players.player"
                    ),
                ),
            ]
        )
    ]
