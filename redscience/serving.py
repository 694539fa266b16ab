"""The site and its workers, in one command."""

import gc
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from common.errors import Refusal
from common.names import quoted
from curriculum import ready_made
from curriculum.exchange.format import MAX_PACKED
from games import registry
from players import accounts
from redscience import home, queue
from redscience.crew import Crew
from redscience.stopping import exit_on_signals

THREADS, MAX_CONNECTIONS = 8, 900  # a browser keeps several open
_FIRST_FAMILY, *_OTHER_FAMILIES = registry.FAMILIES
_EVERY_INTERFACE = ("0.0.0.0", "::")


def serve(host: str, port: int, workers: int, coach: bool, say: Callable[[str], None]) -> None:
    listener = _listen(host, port)
    shown = "127.0.0.1" if host in _EVERY_INTERFACE else f"[{host}]" if ":" in host else host
    if not os.environ.get("ALLOWED_HOSTS") and not os.environ.get("REDSCIENCE_URL"):
        settings.ALLOWED_HOSTS.append("*" if host in _EVERY_INTERFACE else shown)
    home.remember_address(f"http://{shown}:{listener.getsockname()[1]}")
    queue.connect_doorbell()
    server = waitress.create_server(get_wsgi_application(), sockets=[listener], **_server_options())
    exit_on_signals()
    if admin := accounts.unclaimed_admin():
        say(f"Open this link to sign in as {admin.player}. It works once.")
        say(f"\n    {home.address()}{accounts.sign_in_path(admin)}\n ")
    say(f"redscience is at {home.address()}/ with {workers} worker{'s' * (workers != 1)}. Ctrl-C stops it.")
    if coach and (names := ready_made.raise_missing()):
        say(f"Coaching {', '.join(names)} in the background, for visitors to play.")
    engine_ready = threading.Event()
    with Crew(workers) as crew, ExitStack() as helpers:
        threading.Thread(target=_back_office, args=[crew, helpers, engine_ready, say], daemon=True).start()
        server.run()
    if not engine_ready.is_set():  # Python cannot shut down around a thread that is inside the compiler
        sys.stdout.flush()
        os._exit(0)


def _server_options() -> dict[str, Any]:
    options = {
        "threads": THREADS,
        "ident": "redscience",
        "connection_limit": MAX_CONNECTIONS,
        "asyncore_use_poll": True,
    }
    options["max_request_body_size"] = MAX_PACKED + (1 << 20)  # the largest upload is an AI
    if settings.TRUSTED_PROXY:
        options |= {
            "trusted_proxy": settings.TRUSTED_PROXY,
            "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
        }
    return options


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise Refusal(f"Cannot listen on {quoted(host)}, port {port}: {cause.split(' (')[0]}. Try --port.") from None


def _back_office(crew: Crew, helpers: ExitStack, engine_ready: threading.Event, say: Callable[[str], None]) -> None:
    """Compile once, here, rather than in every worker at the same time. The site answers meanwhile."""
    from common.compiled import when_compiling
    from players.warming import warm_up

    def compile_the_rest(notice: str) -> None:
        """In a process of its own, since the compiler would hold up this one's requests."""
        say(notice)
        command = [sys.executable, "-P", "-m", "players.warming", *_OTHER_FAMILIES]
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        helpers.callback(process.kill)
        threading.Thread(target=process.wait, daemon=True).start()

    when_compiling(compile_the_rest)
    try:
        warm_up(_FIRST_FAMILY)
        gc.collect()
        gc.freeze()  # going through the libraries' objects again and again would pause every request for 0.1 s
    finally:
        engine_ready.set()
        crew.supervise()
