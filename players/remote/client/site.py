"""Requests to the site, which are sent again until it answers."""

import ipaddress
import json
import ssl
import time
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from common.errors import Refusal
from common.names import printable, quoted
from players.remote import timing

RETRY_SECONDS = 1
_TIMEOUT = timing.LONGEST_WAIT + 20


class Unreachable(Exception):
    """The site did not answer, and may yet."""


class _NoRedirects(HTTPRedirectHandler):
    """The token goes only to the address that was given."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def is_this_computer(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_exposed(address: str) -> bool:
    """Whether a token that is sent there could be read on the way."""
    return urlsplit(address).scheme == "http" and not is_this_computer(address)


def checked_address(address: str, allow_http: bool) -> str:
    try:
        parts = urlsplit(address)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound:
        raise Refusal(f"{quoted(address)} is not a site's address, such as https://games.example.org.")
    if is_exposed(address) and not allow_http:
        raise Refusal(
            "Over plain HTTP, anyone on the way to another computer can read your token. "
            "Use the site's https:// address or, on a network that you trust, add --allow-http."
        )
    return f"{parts.scheme}://{parts.netloc}"


class Site:
    def __init__(self, address: str, token: str, greeting: dict[str, Any], say: Callable[[str], None]) -> None:
        if not (token.isascii() and token.isprintable()):
            raise Refusal("That token is not valid. Get one on your account page.")
        self.address = address
        self._greeting = greeting
        self._say = say
        self._player = f"remote-players/{quote(greeting['name'], safe='')}/"
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._opener = build_opener(_NoRedirects(), ProxyHandler({} if is_this_computer(address) else None))

    def connect(self) -> dict[str, Any]:
        """The first connection is tried only once, since a fault is then most likely in the address."""
        try:
            player = self._send("remote-players/", self._greeting)
        except Unreachable as error:
            raise Refusal(f"{self.address} does not answer: {error}.") from None
        self._greeting = self._greeting | {"contest": None}  # it is entered, and the deadline may pass
        return player

    def restart_clocks(self) -> None:
        self._insist("remote-players/", self._greeting)

    def turns(self) -> list[dict[str, Any]]:
        asked = time.monotonic()
        turns: list[dict[str, Any]] = self._insist(f"{self._player}turns/?wait={timing.LONGEST_WAIT}")["turns"]
        if not turns:  # in case the site could not hold the request
            time.sleep(max(asked + RETRY_SECONDS - time.monotonic(), 0))
        return turns

    def answer(self, answers: list[dict[str, Any]]) -> None:
        self._insist(f"{self._player}answers/", {"answers": answers})

    def _insist(self, path: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
        was_lost = False
        while True:
            try:
                if was_lost:
                    self._send("remote-players/", self._greeting)
                    self._say("Connected again.")
                    was_lost = False
                return self._send(path, body)
            except Unreachable as error:
                if not was_lost:
                    self._say(f"Lost the site: {error}. Trying again; the clock stops meanwhile.")
                was_lost = True
                time.sleep(RETRY_SECONDS)

    def _send(self, path: str, body: dict[str, Any] | None) -> dict[str, Any]:
        data = None if body is None else json.dumps(body).encode()
        request = Request(f"{self.address}/api/v1/{path}", data, self._headers)
        try:
            with self._opener.open(request, timeout=_TIMEOUT) as response:
                reply: dict[str, Any] = json.load(response)
                return reply
        except HTTPError as error:
            with error:
                if error.code >= HTTPStatus.INTERNAL_SERVER_ERROR or error.code == HTTPStatus.TOO_MANY_REQUESTS:
                    raise Unreachable(f"it says {error.code}, {error.reason}") from None
                raise Refusal(printable(self._detail(error))) from None
        except URLError as error:
            if isinstance(error.reason, ssl.SSLCertVerificationError):
                raise Refusal(f"The site's certificate cannot be trusted: {error.reason.verify_message}.") from None
            raise Unreachable(getattr(error.reason, "strerror", None) or error.reason) from None
        except (OSError, HTTPException) as error:
            raise Unreachable(str(error) or "the connection was cut") from None
        except ValueError:
            raise Unreachable("its reply is not JSON") from None

    def _detail(self, error: HTTPError) -> str:
        if elsewhere := error.headers.get("Location"):
            return f"{self.address} sends its visitors on to {elsewhere}. Give that site's address."
        try:
            return str(json.load(error)["detail"])
        except (ValueError, KeyError, TypeError):
            return f"{self.address} says {error.code}, {error.reason}. Is it a redscience site?"
