"""The full deployment's servers, for the tests: databases of their own in a running PostgreSQL, and their own Redis."""

import atexit
import os
import re
import socket
import subprocess
import time
import uuid
from contextlib import ExitStack, suppress

import psycopg

POSTGRES = os.environ.get("TEST_DATABASE_URL", "")  # with it, the tests run on the full deployment
LEFTOVERS = ExitStack()
atexit.register(LEFTOVERS.close)


def in_postgres(sql, url=POSTGRES):
    with psycopg.connect(url, autocommit=True) as database:
        cursor = database.execute(sql)
        return cursor.fetchall() if cursor.description else []


def new_database(template="template0"):
    """Its name and address. It is dropped when the tests end."""
    name = f"redscience_test_{uuid.uuid4().hex}"
    in_postgres(f"CREATE DATABASE {name} TEMPLATE {template}")
    in_postgres(f"ALTER DATABASE {name} SET synchronous_commit = off")
    LEFTOVERS.callback(in_postgres, f"DROP DATABASE {name} WITH (FORCE)")
    return name, re.sub(r"(://[^/]*)/?[^?]*", rf"\1/{name}", POSTGRES, count=1)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Redis:
    def __init__(self, certificate=None):
        """Given a file with a key and its certificate, it speaks only TLS."""
        self.port, self.certificate = free_port(), certificate
        self.url = f"{'rediss' if certificate else 'redis'}://127.0.0.1:{self.port}/0"
        self.start()
        LEFTOVERS.callback(self.kill)

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--appendonly", "no"]
        if self.certificate:
            command += ["--port", "0", "--tls-port", str(self.port), "--tls-auth-clients", "no"]
            command += ["--tls-cert-file", self.certificate, "--tls-key-file", self.certificate]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        while self.process.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.02)
        raise RuntimeError("redis-server did not start")

    def kill(self):
        self.process.kill()
        self.process.wait()
