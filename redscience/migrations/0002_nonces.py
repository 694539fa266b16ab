import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    """Both tables held only the last day's forms, so nothing is carried over."""

    dependencies = [("redscience", "0001_forms")]

    operations = [
        migrations.DeleteModel("KeptForm"),
        migrations.DeleteModel("Submission"),
        migrations.CreateModel(
            "Submission",
            [
                ("nonce", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("created", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("led_to", models.TextField(blank=True)),
            ],
        ),
    ]
