"""What `serve` does with a connection before and after the site answers, and the addresses that it goes by."""

import socket
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from redscience import environment
from redscience.server import listening, serving
from tests.processes import ROOT

MB = 1 << 20


@pytest.fixture(scope="module")
def site(empty, tmp_path_factory):
    home = empty.copy(tmp_path_factory.mktemp("site") / "home")
    tokens = {}
    for role in ("creator", "trainer"):
        home.run("user", f"{role}@example.org", "--name", role, "--role", role)
        tokens[role] = home.run("token", role)
    with home.running("--port", 0, "--no-ready-made", "--web", 1, "--workers", 0) as server:
        port = urlsplit(server.printed(r"(?<=is at )http\S+")).port
        yield SimpleNamespace(port=port, tokens=tokens, home=home)
        assert "Traceback" not in server.log.read_text()


def head(line, *headers):
    return "\r\n".join([f"{line} HTTP/1.1", "Host: localhost", *headers, "", ""]).encode()


def exchange(site, data, whole=True):
    with socket.create_connection(("127.0.0.1", site.port), 60) as connection, connection.makefile("rb") as answer:
        connection.sendall(data)
        return answer.read() if whole else answer.readline()


@pytest.mark.parametrize("path", ["/games/", "/nowhere/", "/api/v1/games/", "/static/logo.svg"])
def test_head_gets_no_body_and_the_connection_goes_on(site, path):
    answers = exchange(site, head(f"HEAD {path}") + head("GET /health/", "Connection: close"))
    first, second, body = answers.split(b"\r\n\r\n")
    assert b"Content-Length: " in first and b"Content-Length: 0" not in first
    assert second.startswith(b"HTTP/1.1 200") and b"database" in body


def test_head_of_a_download_gets_no_body(site):
    headers, body = exchange(site, head("HEAD /games/Achi/rules.json")).split(b"\r\n\r\n", 1)
    assert headers.startswith(b"HTTP/1.1 200") and body == b""


@pytest.mark.parametrize(
    ("sender", "taken", "refused"), [("", 2, 4), ("forged", 2, 4), ("creator", 32, 34), ("trainer", 256, 258)]
)
def test_the_headers_decide_how_large_a_body_is_taken(site, sender, taken, refused):
    def status(size):
        credentials = [f"Authorization: Bearer {site.tokens.get(sender, sender)}"] if sender else []
        request = head("POST /api/v1/games/", f"Content-Length: {size * MB}", "Expect: 100-continue", *credentials)
        return int(exchange(site, request, whole=False).split()[1])

    assert (status(taken), status(refused)) == (100, 413)


@pytest.mark.django_db
def test_a_session_counts_as_a_token_does(cast, client, monkeypatch):
    from redscience.server import connections

    monkeypatch.setattr(connections, "connection", SimpleNamespace(close=lambda: None))
    client.force_login(cast["trainer"])
    cookie = f"a=b; sessionid={client.session.session_key}"
    assert connections._allowance({"COOKIE": cookie}) == connections.TRAINER_BYTES
    assert connections._allowance({"COOKIE": f"{cookie}x"}) == connections.GUEST_BYTES


def test_on_every_interface_links_give_the_networks_address(monkeypatch, settings, tmp_path):
    interfaces = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth1": "198.51.100.3", "wlan0": "192.0.2.7"}
    (routes := tmp_path / "routes").write_text("Iface Destination\neth1 006433C6\nwlan0 00000000\n")
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=each)] for name, each in interfaces.items()}
    monkeypatch.setattr(listening, "_ROUTES", routes)
    monkeypatch.setattr(listening.psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(listening.psutil, "net_if_stats", lambda: dict.fromkeys(addresses, SimpleNamespace(isup=True)))
    monkeypatch.setattr("os.environ", {"REDSCIENCE_HOME": str(tmp_path)})
    settings.SECURE_SSL_REDIRECT, settings.ALLOWED_HOSTS, settings.SHARED_ADDRESS = False, [], ""
    serving._take_address("0.0.0.0", 8000)
    assert serving.data_folder.address() == settings.SHARED_ADDRESS == "http://192.0.2.7:8000"


@pytest.mark.parametrize(
    ("listen", "named", "trusted"),
    [("127.0.0.1:8000", "", "*"), ("0.0.0.0:80", "", ""), ("8000", "", ""), ("0.0.0.0:80", "192.0.2.1", "192.0.2.1")],
)
def test_any_proxy_is_believed_only_on_a_port_that_the_host_alone_reaches(monkeypatch, listen, named, trusted):
    compose = (ROOT / "docker-compose.yml").read_text()
    assert "PUBLISHED_AT: ${LISTEN:-127.0.0.1:8000}" in compose and "TRUSTED_PROXY: ${TRUSTED_PROXY:-}" in compose
    monkeypatch.setenv("PUBLISHED_AT", listen)
    monkeypatch.setenv("TRUSTED_PROXY", named)
    assert environment.trusted_proxy() == trusted
