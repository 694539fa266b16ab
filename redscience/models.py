from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """A form that is being worked on, or has been. See `redscience.middleware.submissions`."""

    nonce = models.CharField(max_length=64, primary_key=True)
    created = models.DateTimeField(default=timezone.now, db_index=True)
    led_to = models.TextField(blank=True)  # the address that it was redirected to; empty until the work is done
