"""Fetch a player's turns, have its agent move, and send the answers, until it is stopped."""

import os
import tempfile
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import closing
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, NoReturn

from common.errors import Refusal
from common.names import printable, quoted
from players.agents import limits
from players.policies.forfeits import Forfeit
from players.remote import timing
from players.remote.client.matches import Matches, Turn
from players.remote.client.processes import TOKEN_VARIABLE, Process, Program, program_at
from players.remote.client.site import Site, checked_address

PROCESSES_AT_ONCE = 4  # a program other than Python needs one for each match
BEAT_SECONDS = timing.SILENCE / 3  # between requests while it thinks
LONGEST_MOVE, LONGEST_REASON = 100, 200


def connect(
    address: str,
    file: str | None,
    command: str | None,
    greeting: dict[str, Any],
    allow_http: bool,
    say: Callable[[str], None],
) -> NoReturn:
    """`greeting` is the body of the request that connects. With no `at_once`, that is chosen to suit the agent."""
    if os.name != "posix":
        raise Refusal("Agents run on Linux and macOS. On Windows, use WSL.")
    address = checked_address(address, allow_http)
    if not (token := os.environ.pop(TOKEN_VARIABLE, "").strip()):
        raise Refusal(f"Set {TOKEN_VARIABLE} to a token of yours. You can make one at {address}/account/.")
    limits.let_inspect(False)  # or the agent could read the environment that this process began with
    with tempfile.TemporaryDirectory(prefix="redscience-") as scratch:
        program = program_at(file, command, Path(scratch))
        at_once = greeting["at_once"]
        if at_once is None:
            at_once = timing.MOST_AT_ONCE if program.entry else PROCESSES_AT_ONCE
        _check_loads(program, file or command or "")
        site = Site(address, token, greeting | {"at_once": at_once}, say)
        player = site.connect()
        entered = f", and is entered in {greeting['contest']}" if greeting["contest"] else ""
        say(printable(f"{player['name']} is connected to {address}{entered}. Ctrl-C stops it."))
        with closing(Matches(program, 2 * at_once)) as matches:
            while True:
                if turns := site.turns():
                    _play(site, matches, turns, say)


def _check_loads(program: Program, title: str) -> None:
    try:
        Process(program, None).close()
    except Forfeit as lost:
        raise Refusal(f"{quoted(title)} does not load. {lost}") from None


def _play(site: Site, matches: Matches, turns: list[Turn], say: Callable[[str], None]) -> None:
    """The agent thinks in another thread. This one sends what is ready, which also shows the site that it is here."""
    ready: SimpleQueue[dict[str, Any]] = SimpleQueue()
    thinking: Future[None] = Future()

    def think() -> None:
        try:
            for turn in turns:
                ready.put(_answer(matches, turn, say))
            thinking.set_result(None)
        except BaseException as error:
            thinking.set_exception(error)

    Thread(target=think, daemon=True).start()
    is_over = False
    while not is_over:
        is_over = bool(wait([thinking], BEAT_SECONDS).done)
        if matches.is_preparing or matches.seconds_preparing > BEAT_SECONDS:  # loading is no part of any move
            matches.seconds_preparing = 0
            site.restart_clocks()
        site.answer([ready.get() for _ in range(ready.qsize())])
    thinking.result()


def _answer(matches: Matches, turn: Turn, say: Callable[[str], None]) -> dict[str, Any]:
    try:
        move, seconds = matches.move(turn)
    except Forfeit as lost:
        say(printable(f"Forfeited a match of {turn['game_name']}. {lost}"))
        return {"id": turn["id"], "forfeit": lost.cause, "reason": lost.reason[:LONGEST_REASON]}
    return {"id": turn["id"], "move": printable(move[:LONGEST_MOVE]), "seconds": seconds}
