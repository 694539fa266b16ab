"""The entry points: `redscience`, with our commands alone, and `manage.py`, with Django's as well."""

import os
import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

import django
from django.core.exceptions import ImproperlyConfigured

from common.errors import Refusal
from common.files import disk
from common.names import unknown
from redscience.management import commands
from redscience.server.stopping import repeat_lost_stops
from redscience.support import sqlite_problem

_PACKAGE = commands.__name__


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments.insert(0, "serve")
    names = sorted(module.name for module in pkgutil.iter_modules(commands.__path__))
    with _plain_errors():
        if arguments[0] != "connect":  # which has no database and no data folder
            django.setup()
        if arguments[0] in ("-h", "--help", "help"):
            print("usage: redscience [COMMAND] ...\n\nWith no command it serves. Each command takes --help.\n")
            for name in names:
                print(f"  {name:12}{import_module(f'{_PACKAGE}.{name}').Command.help}")
        elif arguments[0] in names:
            import_module(f"{_PACKAGE}.{arguments[0]}").Command().run_from_argv(["redscience", *arguments])
        else:
            raise unknown("command", arguments[0], names)


def manage() -> None:
    from django.core.management import execute_from_command_line

    with _plain_errors():
        execute_from_command_line()


@contextmanager
def _plain_errors() -> Iterator[None]:
    if problem := sqlite_problem():
        sys.exit(problem)
    repeat_lost_stops()
    try:
        yield
        sys.stdout.flush()
    except (Refusal, ImproperlyConfigured) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        print("Interrupted. Work that had begun is kept, and the next serve finishes it.", file=sys.stderr)
        sys.exit(130)
    except BrokenPipeError:  # the reader, such as head, has seen enough
        _drop_output()
        sys.exit(1)
    except Exception as error:
        if not (cause := disk.trouble(error)):
            raise
        _drop_output()  # it may be what is on the full disk
        sys.exit(cause)


def _drop_output() -> None:
    """Discard unwritten output, or Python tries to write it again as it exits, and complains."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
