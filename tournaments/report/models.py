"""Reports, finished and under way."""

from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone

from common.jobs import Work
from games import registry
from games.interface import Rules
from players.models import Account

REPORT = "report"  # the kind of job


class Report(models.Model):
    """It is about rules rather than a saved game, so a draft's report is the game's once that is saved."""

    family = models.CharField(max_length=20)
    record = models.JSONField()
    digest = models.CharField(max_length=64)  # as a `RuleSet` with these rules has it
    summary = models.TextField()
    seed = models.BigIntegerField()
    seconds = models.PositiveIntegerField()  # its budget
    owner = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    measured = models.JSONField()  # a `Measurement`
    finished = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["digest", "seed", "seconds"], name="one_report_a_seed")]

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.pk])

    @cached_property
    def rules(self) -> Rules:
        return registry.read_rules(self.family, self.record)

    @property
    def work(self) -> Work:
        return Work(REPORT, self.pk)
