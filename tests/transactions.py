"""Notice compiled code that a request or a job runs in a transaction, where it would hold up everyone else's writes."""

import functools
import traceback

from django.db import connections

from common.compiled import Entry

REQUESTS_AND_JOBS = ("django/core/handlers/base.py", "common/jobs/runner.py")
_offences = []


def take_offences():
    found = [*_offences]
    _offences.clear()
    return found


@functools.cache
def watch_kernels():
    for name in ("load", "unchecked"):
        setattr(Entry, name, _watched(getattr(Entry, name)))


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
    blocks = connections["default"].atomic_blocks
    if blocks and not blocks[-1]._from_testcase and not _offences:
        stack = traceback.extract_stack()
        if any(frame.filename.endswith(REQUESTS_AND_JOBS) for frame in stack):
            ours = [frame for frame in stack if "site-packages" not in frame.filename]
            _offences.append(f"{entry.name}, from\n{''.join(traceback.format_list(ours))}")
