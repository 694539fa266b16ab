"""The site and its workers, in one command."""

import os
import socket
import sys
import threading
from collections.abc import Callable

from django.conf import settings
from django.core.cache import cache

from common.wording import counted
from curriculum.study import ready_made
from players import accounts
from redscience import data_folder
from redscience.server import building, pool, web
from redscience.server.listening import listen, network_address
from redscience.server.stopping import exit_on_signals
from tournaments.playground import clock

_EVERY_INTERFACE = {"0.0.0.0": (socket.AF_INET, "127.0.0.1"), "::": (socket.AF_INET6, "::1")}


def serve(host: str, port: int, web_processes: int, workers: int, coach: bool, say: Callable[[str], None]) -> None:
    own, *others = listen(host, port, web_processes)
    _take_address(host, own.getsockname()[1])
    cache.clear()
    exit_on_signals()
    with (
        building.writable_cache(),
        building.builders() as builders,
        pool.ProcessPool([*map(_web_process, others)]) as front,
        pool.workers(workers) as back,
    ):
        builders.start()
        front.supervise()
        server = web.server(own)
        if admin := accounts.unclaimed_admin():
            say(f"Open this link to sign in as {admin.player}. It works once.")
            say(f"\n    {data_folder.address()}{accounts.sign_in_path(admin)}\n ")
        say(f"redscience is at {data_folder.address()}/ with {counted(workers, 'worker')}. Ctrl-C stops it.")
        if coach and (names := ready_made.raise_missing()):
            say(f"Coaching {', '.join(names)} in the background, for visitors to play.")
        if builders.size:
            say("Preparing the games in the background. This happens once, and the site can be used meanwhile.")
        back.supervise()
        threading.Thread(target=web.load_engine, daemon=True).start()
        server.run()
    sys.stdout.flush()
    os._exit(0)  # Python cannot shut down around a thread that is inside the compiler


def _take_address(host: str, port: int) -> None:
    """Settle which names the site answers to, and which its links give. Other web processes read the environment."""
    shown = _host_for_links(host)
    if not os.environ.get("REDSCIENCE_URL"):
        allowed = shown if host not in _EVERY_INTERFACE or os.environ.get("ALLOWED_HOSTS") else "*"
        os.environ["ALLOWED_HOSTS"] = f"{os.environ.get('ALLOWED_HOSTS', '')} {allowed}"
        settings.ALLOWED_HOSTS.append(allowed)
        if shown not in ("127.0.0.1", "localhost", "[::1]"):
            os.environ["REDSCIENCE_LISTENS_AT"] = settings.SHARED_ADDRESS = f"http://{shown}:{port}"
    data_folder.remember_address(f"http://{shown}:{port}")


def _host_for_links(host: str) -> str:
    if host in _EVERY_INTERFACE:
        family, loopback = _EVERY_INTERFACE[host]
        # A site that insists on HTTPS speaks plain HTTP only to its own computer.
        host = loopback if settings.SECURE_SSL_REDIRECT else network_address(family) or loopback
    return f"[{host}]" if ":" in host else host


def _web_process(listener: socket.socket) -> pool.Child:
    """A further web process. This one keeps the socket open, so visitors only wait while that one is replaced."""
    return pool.Child(
        "redscience.server.web", [listener.fileno(), clock.RUNNING_SINCE.isoformat()], [listener.fileno()]
    )
