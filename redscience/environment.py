"""Reading the settings that come from environment variables. A wrong one is refused by name."""

import os
from typing import Any
from urllib.parse import SplitResult, urlsplit

from common.errors import Refusal
from common.names import quoted

REDIS_TIMEOUTS = {"socket_connect_timeout": 2, "socket_timeout": 2}  # a worker's wait for a ring lasts one second
_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR")


def log_level() -> str:
    level = (os.environ.get("LOG_LEVEL") or "WARNING").upper()
    if level not in _LEVELS:
        raise Refusal(f"LOG_LEVEL must be one of {', '.join(_LEVELS)}, not {quoted(level)}.")
    return level


def report_seconds() -> int:
    text = os.environ.get("REPORT_SECONDS") or "60"
    if not (text.isdecimal() and len(text) < 5 and 1 <= int(text) <= 3_600):
        raise Refusal(f"REPORT_SECONDS must be a whole number from 1 to 3600, not {quoted(text)}.")
    return int(text)


def site_address() -> SplitResult | None:
    return _url("REDSCIENCE_URL", ("http", "https"), "https://games.example.org")


def trusted_proxy() -> str:
    """A proxy on Docker's host reaches the container from an address that Docker picks, so any must be believed.

    That is safe only while the compose file publishes the port to the host alone.
    """
    host_alone = os.environ.get("PUBLISHED_AT", "").startswith(("127.0.0.1:", "[::1]:"))
    return os.environ.get("TRUSTED_PROXY") or ("*" if host_alone else "")


def redis() -> str:
    _url("REDIS_URL", ("redis", "rediss"), "redis://host:6379/0")
    return os.environ.get("REDIS_URL", "")


def database() -> dict[str, Any]:
    if not _url("DATABASE_URL", ("postgres", "postgresql", "psql", "pgsql", "sqlite"), "postgres://user@host/name"):
        return {}
    import environ  # slow to load, and a laptop does without it

    return environ.Env.db_url_config(os.environ["DATABASE_URL"])


def email() -> dict[str, Any]:
    schemes = ("smtp", "smtps", "smtp+tls", "smtp+ssl", "consolemail", "filemail", "memorymail", "dummymail")
    if not (url := _url("EMAIL_URL", schemes, "smtp+tls://user:password@host:587")):
        return {}
    import environ

    text = os.environ["EMAIL_URL"]
    # The library takes smtps for STARTTLS. That is right only on the ports that begin in plain text.
    if url.scheme == "smtps" and url.port not in (25, 587):
        text = f"smtp+ssl:{text.partition(':')[2]}"
    return environ.Env.email_url_config(text) | {"EMAIL_TIMEOUT": 10}


def _url(variable: str, schemes: tuple[str, ...], example: str) -> SplitResult | None:
    """Read a URL from a variable. The refusal does not repeat the value, which may hold a password."""
    if not (text := os.environ.get(variable)):
        return None
    try:
        url = urlsplit(text)
        if url.scheme in schemes and url.port != 0 and (url.hostname or not url.scheme.startswith("http")):
            return url
    except ValueError:
        pass
    raise Refusal(f"{variable} must look like {example}.")
