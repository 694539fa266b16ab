"""What Waitress leaves to us: HEAD's body, strangers' large uploads, when a request arrived, and holding one."""

import copy
import functools
from collections.abc import Iterable
from datetime import datetime
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.contrib import auth
from django.db import DatabaseError, connection
from django.http import parse_cookie
from django.utils import timezone
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import WSGITask

from common.errors import Refusal
from common.web.arrivals import ARRIVED
from curriculum.exchange.format import MAX_PACKED
from players import accounts
from players.agents import bundles
from players.models import Account
from players.sessions import SessionStore
from redscience.server.waiting_room import ROOM, Held

_FORM_BYTES = 1 << 20  # room for the fields beside a file
GUEST_BYTES = 3 << 20  # just over Django's limit on a form, whose refusal is clearer
CREATOR_BYTES = bundles.MAX_BYTES + _FORM_BYTES  # a hand-in
TRAINER_BYTES = MAX_PACKED + _FORM_BYTES  # an AI


def bodiless_for_head(application: WSGIApplication) -> WSGIApplication:
    def answer(environment: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        body: Any = application(environment, start_response)
        if environment["REQUEST_METHOD"] != "HEAD":
            return body
        body.close()
        return []

    return answer


class Task(WSGITask):
    def get_environment(self) -> dict[str, Any]:
        environment: dict[str, Any] = super().get_environment()
        environment[ARRIVED] = self.request.arrived
        return environment

    def build_response_header(self) -> bytes:
        header: bytes = super().build_response_header()
        if self.request.command == "HEAD":
            self.chunked_response = False  # or the mark that ends the chunks would be sent
        return header


class Parser(HTTPRequestParser):
    """Waitress stores a whole body before the site sees its request, so the headers must decide how much it takes."""

    adj: Any  # the server's settings

    arrived: datetime  # of its last bytes; it may then wait a long time for a thread

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.chunked or self.content_length >= GUEST_BYTES:
            self.adj = copy.copy(self.adj)
            self.adj.max_request_body_size = _allowance(self.headers)

    def received(self, data: bytes) -> int:
        self.arrived = timezone.now()
        consumed: int = super().received(data)
        if self.error and self.error.code == 413:
            self.expect_continue = False  # or Waitress would ask for the body that it has just refused
            most = self.adj.max_request_body_size
            advice = " Sign in, go back and send it again." if most == GUEST_BYTES else ""
            self.error.body = f"This is larger than the {most >> 20} MB that you can send.{advice}"
        return consumed


class Channel(HTTPChannel):
    parser_class = Parser
    task_class = Task

    def service(self) -> None:
        """A request that is to wait gives its thread back, and is queued for another when the wait is over."""
        try:
            super().service()
        except Held as held:
            ROOM.admit(held.awaited, functools.partial(self.server.add_task, self))


def _allowance(headers: dict[str, str]) -> int:
    try:
        sender = _sender(headers)
    except (Refusal, DatabaseError):
        return GUEST_BYTES
    finally:
        connection.close()  # this thread serves no request, so nothing else would
    if not isinstance(sender, Account):
        return GUEST_BYTES
    return TRAINER_BYTES if sender.is_trainer else CREATOR_BYTES


def _sender(headers: dict[str, str]) -> object:
    scheme, _, secret = headers.get("AUTHORIZATION", "").partition(" ")
    if scheme.lower() in ("bearer", "token"):
        return accounts.account_with_token(secret)
    key = parse_cookie(headers.get("COOKIE", "")).get(settings.SESSION_COOKIE_NAME)
    account_id = SessionStore(key).get(auth.SESSION_KEY) if key else None
    return Account.objects.filter(pk=account_id).first() if account_id else None
