"""Notice compiled code that a request or a job runs in a transaction, where it would hold up everyone else's writes."""

import functools
import threading
import traceback

from django.core.handlers.base import BaseHandler
from django.db import connection

from common.compiled import Entry
from common.jobs import runner


class _Work(threading.local):
    depth = None  # in a request or a job, how many transactions the test itself had opened


_work = _Work()
_offences = []


def take_offences():
    found = [*_offences]
    _offences.clear()
    return found


@functools.cache
def watch_kernels():
    BaseHandler.get_response = _as_work(BaseHandler.get_response)
    runner._run = _as_work(runner._run)
    Entry.load = _watched(Entry.load)
    Entry.unchecked = _watched(Entry.unchecked)


def _as_work(function):
    def work(*arguments):
        outer = _work.depth
        if outer is None:
            _work.depth = len(connection.atomic_blocks)
        try:
            return function(*arguments)
        finally:
            _work.depth = outer

    return work


def _watched(method):
    def load(entry):
        _check(entry)
        compiled = method(entry)

        def call(*arguments):
            _check(entry)
            return compiled(*arguments)

        return call

    return load


def _check(entry):
    if _work.depth is not None and len(connection.atomic_blocks) > _work.depth and not _offences:
        ours = [frame for frame in traceback.extract_stack() if "site-packages" not in frame.filename]
        _offences.append(f"{entry.name}, from\n{''.join(traceback.format_list(ours))}")
