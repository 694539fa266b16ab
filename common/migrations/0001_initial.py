import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Stamp",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=40)),
                ("subject", models.BigIntegerField()),
                ("priority", models.SmallIntegerField(default=0)),
                ("turn", models.DateTimeField(default=django.utils.timezone.now)),
                ("requests", models.IntegerField(default=0)),
                ("lease", models.UUIDField(null=True)),
                ("leased_until", models.DateTimeField(null=True)),
                ("attempts", models.SmallIntegerField(default=0)),
                ("failure", models.TextField(blank=True)),
                ("waits_for", models.ManyToManyField(related_name="awaited_by", to="common.job")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("kind", "subject"), name="one_job_a_subject")],
            },
        ),
    ]
