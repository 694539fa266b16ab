"""The rows of background work and of set-up, and the base of everything that has a name."""

from typing import Any, ClassVar, Self

from django.db import IntegrityError, models, transaction
from django.utils import timezone

from common.errors import Refusal
from common.names import MAX_TITLE, name_key, quoted, unknown


class Named(models.Model):
    """A row that people find by name, without regard to case."""

    noun: ClassVar[str]
    name = models.CharField(max_length=MAX_TITLE)
    key = models.TextField(unique=True, editable=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = name_key(self.name)
        try:
            with transaction.atomic():
                super().save(*args, **kwargs)
        except IntegrityError:
            if holder := type(self)._default_manager.filter(key=self.key).exclude(pk=self.pk).first():
                raise Refusal(f"There is already a {self.noun} named {quoted(holder.name)}.") from None
            raise

    @classmethod
    def find(cls, name: str) -> Self | None:
        return next(iter(cls._default_manager.filter(key=name_key(name))), None)

    @classmethod
    def names(cls) -> list[str]:
        """Oldest first."""
        return list(cls._default_manager.order_by("pk").values_list("name", flat=True))

    @classmethod
    def named(cls, name: str) -> Self:
        if found := cls.find(name):
            return found
        raise unknown(cls.noun, name, cls.names())

    @classmethod
    def free_name(cls, wanted: str, separator: str = " ", limit: int = MAX_TITLE) -> str:
        """The wanted name or, if that is taken, the same with the first number that is not."""
        stem = wanted[: limit - 8].rstrip()
        taken = set(cls._default_manager.filter(key__startswith=name_key(stem)).values_list("key", flat=True))
        name = wanted[:limit].rstrip()
        number = 1
        while name_key(name) in taken:
            number += 1
            name = f"{stem}{separator}{number}"
        return name


class Job(models.Model):
    """Work that is still to do, or that failed. A finished job is deleted. See `common.jobs`."""

    kind = models.CharField(max_length=40)
    subject = models.BigIntegerField()  # the id of the row that the work is about
    priority = models.SmallIntegerField(default=0)  # lower runs first
    owner = models.BigIntegerField(default=0)  # the id of the account that it is done for; 0 for the site
    turn = models.DateTimeField(default=timezone.now)  # among equals, the one that has waited longest runs first
    waits_for = models.ManyToManyField("self", symmetrical=False, related_name="awaited_by")
    asleep_until = models.DateTimeField(null=True)  # unless it is woken or requested first
    requests = models.IntegerField(default=0)  # counts up, so that a request during a slice is not missed
    lease = models.UUIDField(null=True)
    leased_until = models.DateTimeField(null=True)
    worker = models.CharField(max_length=100, blank=True)  # who last claimed it
    attempts = models.SmallIntegerField(default=0)  # claims since the last slice that was committed
    failure = models.TextField(blank=True)  # set once the job has been given up
    cancelled = models.BooleanField(default=False)  # whether an Admin stopped it; `failure` then says who

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="one_job_a_subject")]


class Turn(models.Model):
    """When an owner's jobs last had a slice."""

    owner = models.BigIntegerField(primary_key=True)
    served = models.DateTimeField(default=timezone.now)


class Worker(models.Model):
    """A worker's heartbeat. Only people read it: jobs rely on leases alone."""

    name = models.CharField(max_length=100, primary_key=True)  # its host and process
    started = models.DateTimeField(default=timezone.now)
    seen = models.DateTimeField()


class RateCount(models.Model):
    """How often something has happened in the present period. See `common.web.rate_limits`."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.IntegerField()
    ends = models.FloatField(db_index=True)  # in seconds since 1970


class Stamp(models.Model):
    """The one row that says which schema and stock this database has been prepared for."""

    digest = models.CharField(max_length=64)
