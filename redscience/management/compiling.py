"""Telling someone at a terminal why a command waits, when it needs code that is not compiled yet."""

import functools
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from common.compiled import Entry


def report_on_a_terminal(_family: str) -> None:
    """Called when a command turns to a game, since only then may the compiler be imported."""
    _listen()


@functools.cache
def _listen() -> None:
    if sys.stderr.isatty():
        from common.compiled import when_compiling

        when_compiling(_report)


def _report(entry: "Entry") -> None:
    from players import precompile

    _explain()
    if group := precompile.group_of(entry):
        step = group.step()
        print(f"{step.doing}: part {step.done + 1} of {step.total}", file=sys.stderr)
    else:
        print("Preparing this command", file=sys.stderr)


@functools.cache
def _explain() -> None:
    print("The first use of each part takes a few seconds, while it is compiled for this computer.", file=sys.stderr)
