"""The site and its workers, in one command."""

import functools
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import IO

from django.conf import settings
from django.core.cache import cache

from common.files.locks import locked
from curriculum.study import ready_made
from games import registry
from players import accounts
from redscience import data_folder
from redscience.server import pool, web
from redscience.server.listening import listen, network_address
from redscience.server.stopping import exit_on_signals
from tournaments.playground import clock

_EVERY_INTERFACE = {"0.0.0.0": (socket.AF_INET, "127.0.0.1"), "::": (socket.AF_INET6, "::1")}


def serve(host: str, port: int, web_processes: int, workers: int, coach: bool, say: Callable[[str], None]) -> None:
    own, *others = listen(host, port, web_processes)
    _take_address(host, own.getsockname()[1])
    cache.clear()
    exit_on_signals()
    turn, engine_ready = locked(web.ENGINE_LOCK), threading.Event()
    with pool.ProcessPool([*map(_web_process, others)]) as front, pool.workers(workers) as back, ExitStack() as helpers:
        front.supervise()
        server = web.server(own)
        if admin := accounts.unclaimed_admin():
            say(f"Open this link to sign in as {admin.player}. It works once.")
            say(f"\n    {data_folder.address()}{accounts.sign_in_path(admin)}\n ")
        say(f"redscience is at {data_folder.address()}/ with {workers} worker{'s' * (workers != 1)}. Ctrl-C stops it.")
        if coach and (names := ready_made.raise_missing()):
            say(f"Coaching {', '.join(names)} in the background, for visitors to play.")
        threading.Thread(
            target=_start_engine_and_workers, args=[turn, back, helpers, engine_ready, say], daemon=True
        ).start()
        server.run()
    if not engine_ready.is_set():  # Python cannot shut down around a thread that is inside the compiler
        sys.stdout.flush()
        os._exit(0)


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


def _start_engine_and_workers(
    turn: IO[str],
    workers: pool.ProcessPool,
    helpers: ExitStack,
    engine_ready: threading.Event,
    say: Callable[[str], None],
) -> None:
    """Compile the engine once, while the site already answers, and then start the workers."""
    from common.compiled import when_compiling

    @functools.cache
    def compile_the_rest() -> None:
        """Compile the other families in a process of its own, since the compiler would hold up requests."""
        say("Compiling the game engine. This happens once.")
        command = pool.command("players.precompile", *list(registry.FAMILIES)[1:])
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        helpers.callback(process.kill)
        threading.Thread(target=process.wait, daemon=True).start()

    when_compiling(lambda _: compile_the_rest())
    try:
        with turn:
            web.load_engine()
    finally:
        engine_ready.set()
        workers.supervise()
