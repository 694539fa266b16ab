"""The site's sockets: one for each web process, all on the same port."""

import ipaddress
import os
import socket
import sys
from pathlib import Path

import psutil

from common.errors import Refusal
from common.names import quoted

SHARES_A_PORT = sys.platform == "linux"  # other systems give every connection to one of the sockets
_ROUTES = Path("/proc/net/route")
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "bridge", "tun", "utun", "tap", "wg", "tailscale")


def default_count() -> int:
    return min(os.cpu_count() or 1, 2) if SHARES_A_PORT else 1


def network_address(family: socket.AddressFamily) -> str | None:
    """The address at which others on this computer's network most likely reach it."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        (name, address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in up and address.family == family and _is_reachable(address.address)
    ]
    routed = _interfaces_with_a_default_route()
    found.sort(key=lambda each: (each[0].startswith(_VIRTUAL), each[0] not in routed))
    return found[0][1] if found else None


def _is_reachable(text: str) -> bool:
    address = ipaddress.ip_address(text)
    return not (address.is_loopback or address.is_link_local)


def _interfaces_with_a_default_route() -> set[str]:
    """Only Linux lists its routes in a file."""
    routes = [line.split() for line in _ROUTES.read_text().splitlines()] if _ROUTES.exists() else []
    return {interface for interface, destination, *_ in routes if destination == "00000000"}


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
