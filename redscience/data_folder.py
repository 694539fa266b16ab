"""The data folder, and the small files that live in it."""

import os
import secrets
from pathlib import Path

import platformdirs

from common.errors import Refusal

DEFAULT_ADDRESS = "http://127.0.0.1:8000"


def folder() -> Path:
    home = Path(os.environ.get("REDSCIENCE_HOME") or platformdirs.user_data_path("redscience")).expanduser().absolute()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"Cannot use {home} as the data folder: {error.strerror}. Set REDSCIENCE_HOME.") from None
    return home


def secret_key() -> str:
    path = folder() / "secret-key"
    if not path.exists():
        try:
            _write(path, secrets.token_urlsafe(50))
        except OSError as error:
            raise Refusal(f"Cannot write in {path.parent}: {error.strerror}. Set REDSCIENCE_HOME.") from None
    return path.read_text()


def address() -> str:
    """Where people reach the site: as configured, or where it last listened."""
    path = folder() / "address"
    return os.environ.get("REDSCIENCE_URL", "").rstrip("/") or (path.read_text() if path.exists() else DEFAULT_ADDRESS)


def remember_address(url: str) -> None:
    _write(folder() / "address", url)


def _write(path: Path, text: str) -> None:
    """Write a file whole or not at all, since another command may be reading it."""
    draft = path.with_suffix(f".{os.getpid()}")
    draft.touch(mode=0o600)
    draft.write_text(text)
    draft.replace(path)
