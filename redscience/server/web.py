"""One web process. `serve` is the first, and starts others as `python -m redscience.server.web PARENT SOCKET SINCE`."""

import gc
import os
import socket
import sys
import threading
from datetime import datetime
from typing import Any

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from redscience.operations import occupancy
from redscience.server.request_queue import RequestQueue
from redscience.server.stopping import end_with, exit_on_signals

THREADS, MAX_CONNECTIONS = 8, 900  # a browser keeps several open


def server(listener: socket.socket) -> Any:
    site = get_wsgi_application()  # it sets Django up, which these imports need
    from players.agents import boxes
    from redscience.server import building, connections, queue, waiting_room

    application = waiting_room.ROOM.serving(RequestQueue(building.Gate(site)))
    boxes.forbid()
    queue.connect_doorbell()
    options: dict[str, Any] = {"threads": THREADS, "connection_limit": MAX_CONNECTIONS, "asyncore_use_poll": True}
    options["max_request_body_size"] = connections.GUEST_BYTES
    if settings.TRUSTED_PROXY:
        options["trusted_proxy"] = settings.TRUSTED_PROXY
        options["trusted_proxy_headers"] = "x-forwarded-for x-forwarded-proto"
    answering: Any = waitress.create_server(
        connections.bodiless_for_head(application), sockets=[listener], ident="redscience", **options
    )
    answering.channel_class = connections.Channel
    return answering


def load_engine() -> None:
    """Load the first family of games, if it is compiled. The others load when they are first played."""
    from games.registry import FAMILIES
    from players import precompile

    first = next(iter(FAMILIES))
    if not any(group.missing() for group in precompile.groups_for(first)):
        precompile.precompile(first)
    gc.collect()
    gc.freeze()  # going through the libraries' objects again and again would pause every request for 0.1 s


def main(parent: str, descriptor: str, since: str) -> None:
    exit_on_signals()
    end_with(int(parent))
    occupancy.enter()
    answering = server(socket.socket(fileno=int(descriptor)))
    from tournaments.playground import clock

    clock.RUNNING_SINCE = datetime.fromisoformat(since)
    threading.Thread(target=load_engine, daemon=True).start()
    answering.run()
    os._exit(0)  # Python cannot shut down around a thread that is inside the compiler


if __name__ == "__main__":
    main(*sys.argv[1:])
