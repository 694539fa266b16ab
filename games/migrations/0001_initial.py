import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="RuleSet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=120)),
                ("key", models.TextField(editable=False, unique=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("family", models.CharField(editable=False, max_length=20)),
                ("record", models.JSONField(editable=False)),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
