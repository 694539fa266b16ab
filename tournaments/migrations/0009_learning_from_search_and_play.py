from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0008_agents_and_contests"),
    ]

    operations = [
        migrations.AddField(
            model_name="set",
            name="practice",
            field=models.BooleanField(default=False),
        ),
    ]
