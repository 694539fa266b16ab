"""Forms that were sent, kept for a day: what came of each, and those that wait for their sender to sign in again."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

from players.models import Account

KEPT_FOR = timedelta(days=1)


class Recent(models.Model):
    key = models.CharField(max_length=64, primary_key=True)  # a hash of all that was sent
    created = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        abstract = True

    @classmethod
    def forget_old(cls) -> None:
        cls._default_manager.filter(created__lt=timezone.now() - KEPT_FOR).delete()


class Submission(Recent):
    """A form that is being worked on, or has been. See `redscience.middleware.submissions`."""

    response = models.BinaryField(null=True)  # encrypted; null until the work is done


class KeptForm(Recent):
    """A form that was sent after its session had ended. See `redscience.middleware.kept_forms`."""

    account = models.ForeignKey(Account, models.CASCADE, related_name="+")
    address = models.TextField()
    content = models.BinaryField()  # JSON: its fields and files
