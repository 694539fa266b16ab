"""Have a web process answer quick requests one at a time.

Python runs one thread at a time anyway. Interleaved, the requests would all finish late, and one that held a database
lock would keep every other process waiting meanwhile.
"""

import threading
import time
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

PATIENCE_SECONDS = 0.08  # a request that takes longer, such as a search, goes on beside those that follow it


class RequestQueue:
    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        self._line = threading.Lock()
        self._last_began = 0.0
        self._last_ended = threading.Event()
        self._last_ended.set()

    def __call__(self, environment: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        ended = threading.Event()
        with self._line:
            self._last_ended.wait(self._last_began + PATIENCE_SECONDS - time.monotonic())
            self._last_began = time.monotonic()
            self._last_ended = ended
        try:
            return self._application(environment, start_response)
        finally:
            ended.set()
