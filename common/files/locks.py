"""A lock that the processes of one host share."""

from typing import IO

from django.conf import settings
from django.core.files import locks


def locked(name: str) -> IO[str]:
    """Wait for the lock on this file in the data folder. Closing the file releases it."""
    file = (settings.HOME / name).open("w")
    locks.lock(file, locks.LOCK_EX)
    return file
