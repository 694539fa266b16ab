"""Runs each command that it reads in a fork of itself, which spares the tests seconds of imports for every one."""

import json
import os
import sys
import traceback
from importlib import import_module

for module in ("redscience", "django.db.models", "django.forms", "django.urls", "rich.progress", "players.ai.training"):
    import_module(module)
import_module("players.precompile").precompile("line")


def run(environment, arguments, out, err):
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["redscience", *arguments]
    for number, path in ((1, out), (2, err)):
        os.dup2(os.open(path, os.O_WRONLY), number)
    try:
        import_module("redscience.cli").main()
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
        return 1 if isinstance(stop.code, str) else stop.code or 0
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 0


for line in sys.stdin:
    if not (child := os.fork()):
        os._exit(run(*json.loads(line)))
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
