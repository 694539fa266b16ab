"""A request is stamped as it reaches the server, not when a thread comes to it."""

import socket
import threading
from datetime import datetime

import waitress
from django.utils import timezone

from common.web.arrivals import ARRIVED
from redscience.server.connections import Channel
from tests.processes import eventually


def test_a_request_that_waits_for_a_thread_keeps_the_time_of_its_arrival():
    free = threading.Event()

    def application(environment, start_response):
        free.wait(30)
        start_response("200 OK", [])
        return [environment[ARRIVED].isoformat().encode()]

    server = waitress.create_server(application, host="127.0.0.1", port=0, threads=1)
    server.channel_class = Channel
    threading.Thread(target=server.run, daemon=True).start()
    address, began = ("127.0.0.1", server.effective_port), timezone.now()
    with socket.create_connection(address) as first, socket.create_connection(address) as second:
        for client in (first, second):
            client.sendall(b"GET / HTTP/1.0\r\n\r\n")
        eventually(lambda: sum(bool(each.requests) for each in [*server.active_channels.values()]) == 2)
        freed = timezone.now()
        free.set()
        for client in (first, second):
            assert began < datetime.fromisoformat(client.makefile().read().split()[-1]) < freed
    server.trigger.pull_trigger(server.close)
    server.task_dispatcher.shutdown()
