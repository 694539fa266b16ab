"""A Celery transport on a folder, for the embedded deployment.

Kombu's own writes a message in place, so that a second consumer can take it half written. Here a message is written
under another name and then renamed, and is claimed by a rename, which only one consumer can win.
"""

import time
import uuid
from functools import cached_property
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils.json import dumps, loads


class Channel(virtual.Channel):
    do_restore = False  # a message is only a doorbell

    @cached_property
    def _folder(self) -> Path:
        client: Any = self.connection.client
        folder = Path(client.transport_options["folder"])
        folder.mkdir(exist_ok=True)
        return folder

    def _messages(self, queue: str) -> list[Path]:
        return sorted(self._folder.glob(f"*.{queue}"))

    def _put(self, queue: str, message: Any, **_: Any) -> None:
        draft = self._folder / f"{time.time_ns()}-{uuid.uuid4().hex}.draft"
        draft.write_text(dumps(message))
        draft.replace(draft.with_suffix(f".{queue}"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in self._messages(queue):
            try:
                claimed = path.replace(path.with_suffix(".claimed"))
                text = claimed.read_text()
                claimed.unlink()
                return loads(text)
            except (OSError, ValueError):  # another consumer won it, or a power cut emptied it
                continue
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._messages(queue))

    def _purge(self, queue: str) -> int:
        messages = self._messages(queue)
        for path in messages:
            path.unlink(missing_ok=True)
        return len(messages)


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.05
