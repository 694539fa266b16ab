"""The site's sockets: one for each web process, all on the same port."""

import os
import socket
import sys

from common.errors import Refusal
from common.names import quoted

SHARES_A_PORT = sys.platform == "linux"  # other systems give every connection to one of the sockets


def default_count() -> int:
    return min(os.cpu_count() or 1, 2) if SHARES_A_PORT else 1


def listen(host: str, port: int, count: int) -> list[socket.socket]:
    if count > 1 and not SHARES_A_PORT:
        raise Refusal("Several web processes can share a port only on Linux. Leave out --web.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        alone = socket.create_server((host, port), family=family)  # a sharing socket would join another site's
        if count == 1:
            return [alone]
        with alone:
            port = alone.getsockname()[1]
        return [socket.create_server((host, port), family=family, reuse_port=True) for _ in range(count)]
    except (OSError, TypeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise Refusal(f"Cannot listen on {quoted(host)}, port {port}: {cause.split(' (')[0]}. Try --port.") from None
