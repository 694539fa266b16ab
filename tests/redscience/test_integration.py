"""Whole sites, with the servers that they talk to: each other, mail and Redis."""

import os
import re
import signal
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests import services
from tests.processes import eventually
from tests.remote import QUIET_SITE, Remote


def enrolled(home, name, role="creator"):
    """A new user's token."""
    home.run("user", f"{name}@example.org", "--name", name, "--role", role)
    return home.run("token", name)


@pytest.mark.full
def test_two_people_play_through_two_web_processes_while_workers_run_a_tournament(empty, tmp_path):
    home = empty.copy(tmp_path / "home")
    tokens = [enrolled(home, "host", "trainer"), enrolled(home, "guest")]
    with home.running(*QUIET_SITE, 2) as one, home.running(*QUIET_SITE, 1) as other:
        host, guest, host_elsewhere = Remote(one, tokens[0]), Remote(other, tokens[1]), Remote(other, tokens[0])
        eventually(lambda: guest.ask("/health/").json()["workers"] == 3, one.log.read_text)
        sets = [{"game": "Connect4", "players": ["MCTS-100", "Random"], "matches": 300}]
        cup = host.api("tournaments/", {"name": "Cup", "sets": sets, "start": True}).json()["id"]

        live = host.api("play/", {"game": "Connect4", "opponents": [None], "seat": 1}).json()
        match, page = f"play/{live['id']}/", f"/play/{live['id']}/"
        guest.sign_in(home, "guest@example.org")
        guest.submit(page, f"{page}join/", seat=1)
        for turn in range(4):
            move = {"step": host.api(match).json()["step"], "move": "4"}
            with ThreadPoolExecutor() as pool:  # the same move reaches both processes at once
                sent = [pool.submit(each.api, f"{match}moves/", move) for each in (host, host_elsewhere)]
            assert sorted(each.result().status for each in sent) == [200, 409]
            if turn < 3:
                guest.submit(page, f"{page}move/", step=guest.api(match).json()["step"], move="5")

        ended = guest.api(match).json()
        assert (ended["players"], ended["moves"]) == (["host", "guest"], [*"4545454"])
        seats = host.api(f"matches/{ended['match']}/").json()["seats"]
        assert [seat["outcome"] for seat in seats] == ["win", "lose"]
        assert seats[0]["rating_after"] > seats[1]["rating_after"]
        eventually(lambda: guest.api(f"tournaments/{cup}/").json()["state"] == "finished", one.log.read_text)
    assert home.query("SELECT count(*) FROM tournaments_match") == [(301,)]
    assert "Traceback" not in one.log.read_text() + other.log.read_text()


def test_an_ai_downloaded_from_one_site_is_uploaded_to_another_and_plays_there(trained, empty, tmp_path):
    here, there = trained.copy(tmp_path / "here"), empty.copy(tmp_path / "there")
    token = enrolled(there, "keeper", "trainer")
    with here.running(*QUIET_SITE, 0) as first, there.running(*QUIET_SITE, 1) as second:
        coach, keeper = Remote(first, (here.folder / "token").read_text()), Remote(second, token)
        file = SimpleUploadedFile("ada.zip", coach.api("ais/Ada/export/").body)
        form = encode_multipart(BOUNDARY, {"name": "Eve", "file": file})
        assert keeper.api("imports/", form, MULTIPART_CONTENT).json()["lessons"] == 1
        position = {"game": "3on5sq", "moves": ["1,2"]}
        original = coach.api("analysis/", position | {"player": "Ada"}).json()["moves"]
        assert keeper.api("analysis/", position | {"player": "Eve"}).json()["moves"] == original
        sets = [{"game": "3on5sq", "players": ["Eve", "Random"], "matches": 100}]
        cup = keeper.api("tournaments/", {"name": "Cup", "sets": sets, "start": True}).json()["id"]
        eventually(lambda: keeper.api(f"tournaments/{cup}/").json()["state"] == "finished", second.log.read_text)
    assert there.run("results", "Cup", "--json")["sets"][0]["players"][0]["wins"] > 85


@pytest.fixture
def trusting(empty, tmp_path):
    """A site that trusts one certificate authority, `trusting.authority`."""
    home = empty.copy(tmp_path / "home")
    home.authority = trustme.CA()
    home.authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    home.environment["SSL_CERT_FILE"] = str(tmp_path / "authority.pem")
    return home


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append((envelope.rcpt_tos, envelope.content.decode(), session.authenticated))
        return "250 OK"


@contextmanager
def mail_server(port, certificate, implicit):
    """It speaks only over TLS, and knows one password."""
    context, inbox = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), Inbox()
    certificate.configure_cert(context)
    tls = {"ssl_context": context} if implicit else {"tls_context": context, "require_starttls": True}

    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login, given.password) == (b"site", b"p@ss"))

    server = Controller(inbox, "127.0.0.1", port, authenticator=check, auth_require_tls=False, ready_timeout=60, **tls)
    server.start()
    try:
        yield inbox
    finally:
        server.stop()


@pytest.mark.filterwarnings("ignore:Session.login_data")
@pytest.mark.parametrize("scheme", ["smtp+tls", "smtps"])
def test_a_code_is_mailed_over_tls_and_only_to_the_right_server(trusting, scheme):
    port, implicit = services.free_port(), scheme == "smtps"
    trusting.environment["EMAIL_URL"] = f"{scheme}://site:p%40ss@127.0.0.1:{port}"
    with trusting.running(*QUIET_SITE, 0) as site:
        visitor = Remote(site)
        with mail_server(port, trusting.authority.issue_cert("other.example.org"), implicit) as inbox:
            assert "did not take the code" in visitor.submit("/sign-in/", email="new@example.org").text
        assert inbox == [] and "CERTIFICATE_VERIFY_FAILED" in site.log.read_text()
        with mail_server(port, trusting.authority.issue_cert("127.0.0.1"), implicit) as inbox:
            visitor.submit("/sign-in/", email="new@example.org")
        [(recipients, text, authenticated)] = inbox
        assert (recipients, authenticated) == (["new@example.org"], True)
        visitor.submit("/sign-in/code/", code=re.search(r"code is (\d+)", text)[1])
        assert "new@example.org" in visitor.ask("/account/").text


def queue_a_plan(home, token):
    (plan := home.folder / "plan.csv").write_text("game,matches,player1,player2\nAchi,10,Random,Random\n")
    return home.forked("tournament", plan, token, "--queue")


@pytest.mark.full
@pytest.mark.parametrize("certificate", ["right", "for another host", "from a stranger"])
def test_redis_over_tls_needs_the_right_certificate(trusting, tmp_path, certificate):
    authority = trustme.CA() if certificate == "from a stranger" else trusting.authority
    issued = authority.issue_cert("other.example.org" if certificate == "for another host" else "127.0.0.1")
    issued.private_key_and_cert_chain_pem.write_to_path(file := tmp_path / "redis.pem")
    trusting.environment["REDIS_URL"] = services.Redis(certificate=file).url
    for done in (queue_a_plan(trusting, enrolled(trusting, "coach", "trainer")), trusting.forked("health")):
        assert ("CERTIFICATE_VERIFY_FAILED" in done.stderr) == (certificate != "right"), done.stderr
    if certificate == "right":
        with trusting.running("worker", "--concurrency", 1) as worker:
            eventually(lambda: trusting.query("SELECT 1 FROM tournaments_match"), worker.log.read_text)


@pytest.mark.full
def test_a_frozen_redis_is_waited_for_once_and_work_goes_on_when_it_thaws(empty, tmp_path):
    home = empty.copy(tmp_path / "home")
    token, sets = enrolled(home, "coach", "trainer"), [{"game": "Achi", "players": ["Random"] * 2, "matches": 10}]
    with home.running(*QUIET_SITE, 0) as site, home.running("worker", "--concurrency", 1) as worker:
        coach = Remote(site, token)
        eventually(lambda: coach.ask("/health/").json()["status"] == "ok", worker.log.read_text)
        os.kill(home.redis.process.pid, signal.SIGSTOP)
        for name in ("One", "Two"):
            assert coach.api("tournaments/", {"name": name, "sets": sets, "start": True}).json()["state"] == "running"
        assert site.log.read_text().count("Could not reach the queue: Timeout") == 1
        assert coach.ask("/health/").json()["queue"] is False
        os.kill(home.redis.process.pid, signal.SIGCONT)
        eventually(lambda: home.query("SELECT count(*) FROM tournaments_match") == [(20,)], worker.log.read_text)
