"""Read a line that an agent wrote, in a sandbox or on its owner's computer. docs/agents.md has the protocol."""

import json
from collections.abc import Callable
from typing import Any

from common.names import quoted
from players.policies.forfeits import CRASH, ILLEGAL, Forfeit


def reply_in(line: bytes, forfeit: Callable[[str, str, str], Forfeit]) -> dict[str, Any]:
    """`forfeit` takes a cause, a reason and a detail. The last two may be the agent's own words."""
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        words = "It wrote a line that is not a JSON object. Only answers may go to standard output."
        raise forfeit(ILLEGAL, words, f"The line was {quoted(line[:200].decode(errors='replace'))}.")
    if "error" in reply:
        cause = ILLEGAL if reply.get("cause") == ILLEGAL else CRASH
        raise forfeit(cause, str(reply["error"]), str(reply.get("detail", "")))
    return reply
