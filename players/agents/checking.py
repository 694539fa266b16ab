"""Tell whoever uploads an agent what is wrong with it: a syntax error at once, and other faults after a trial."""

import ast
import contextlib

from django.db import transaction

from common import jobs
from common.errors import Refusal
from common.names import printable, quoted
from players.agents import bundles, versions
from players.agents.bundles import Bundle
from players.agents.outlines import MOST_PARSED_BYTES
from players.models import CHECK_AGENT, Account, AgentLog, AgentVersion
from players.policies.forfeits import MOVE_TIME, Forfeit


def upload(name: str, bundle: Bundle, origin: str, by: Account) -> AgentVersion:
    _check_syntax(bundle)
    with transaction.atomic():
        version = versions.add(name, bundle, origin, by)
        jobs.request(work(version))
    return version


def work(version: AgentVersion) -> jobs.Work:
    return jobs.Work(CHECK_AGENT, version.pk)


def load_problem(version: AgentVersion) -> str:
    """Why it did not load; empty if it did, or has not been tried."""
    return AgentLog.objects.get(version=version).load_problem


def try_loading(lease: jobs.Lease) -> None:
    """The job: load a version in the sandbox, at no game in particular."""
    from players.agents.process import AgentProcess

    problem = printed = ""
    if version := AgentVersion.objects.filter(pk=lease.subject).first():
        with contextlib.closing(AgentProcess(versions.code_of(version), None)) as process:
            try:
                process.begin(0, 0, MOVE_TIME)
            except Forfeit as forfeit:
                problem = str(forfeit)
            printed = process.take_log()
    with lease.commit() as then:
        AgentLog.objects.filter(version=lease.subject).update(load_problem=problem)
        versions.keep_log(lease.subject, printed)
        then.done = True


def _check_syntax(bundle: Bundle) -> None:
    """Parsing runs none of the code."""
    source = bundles.python_source(bundle, MOST_PARSED_BYTES)
    try:
        ast.parse(source.decode("utf-8-sig"))
    except SyntaxError as error:
        if error.lineno and b"\0" not in source:
            line = f" The line is {quoted(error.text.strip())}." if error.text and error.text.strip() else ""
            raise Refusal(f"Line {error.lineno} has a syntax error: {printable(error.msg)}.{line}") from None
    except (ValueError, RecursionError, MemoryError):
        pass  # it is in another encoding, or deeply nested; the worker finds out whether it loads
