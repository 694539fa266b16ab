from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0006_imports")]

    operations = [
        migrations.AlterField(
            model_name="tournament",
            name="type",
            field=models.CharField(
                choices=[
                    ("benchmark", "Benchmark"),
                    ("social", "Social"),
                    ("imported", "Imported"),
                    ("unrated", "Unrated"),
                    ("other", "Other"),
                ],
                default="other",
                max_length=10,
            ),
        ),
    ]
