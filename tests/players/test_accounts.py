import re
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from common.errors import Refusal
from players import accounts
from players.accounts import codes
from players.models import Account, SignInCode, Token


def ask(client, mailoutbox, email="new@example.org", then=""):
    client.post(f"/sign-in/?next={then}", {"email": email})
    return re.search(r"\d{8}", mailoutbox[-1].body)[0]


def test_a_code_signs_a_new_address_in_as_a_creator_once(client, db, mailoutbox):
    code = ask(client, mailoutbox, " New@Example.org ", "/games/")
    assert not Account.objects.exists()
    assert client.post("/sign-in/code/", {"code": code}).url == "/games/"
    assert (get_user(client).email, get_user(client).role) == ("new@example.org", "creator")
    assert not SignInCode.objects.exists()


def test_sign_in_never_leads_to_another_site(client, db, mailoutbox):
    assert client.post("/sign-in/code/", {"code": ask(client, mailoutbox, then="//example.org/")}).url == "/"


@pytest.mark.parametrize("spoiled_by", ["guessing", "time"])
def test_a_code_is_short_lived_and_cannot_be_guessed_at_length(client, db, mailoutbox, spoiled_by):
    code = ask(client, mailoutbox)
    if spoiled_by == "time":
        SignInCode.objects.update(created=timezone.now() - timedelta(minutes=11))
    for _ in range(codes.MAX_TRIES if spoiled_by == "guessing" else 0):
        assert b"not the code" in client.post("/sign-in/code/", {"code": "x"}).content
    assert b"used up or has expired" in client.post("/sign-in/code/", {"code": code}).content


def test_codes_are_rate_limited_but_a_class_can_share_a_network_address(client, db, mailoutbox):
    for pupil in [*range(100), *[0] * 5]:
        page = client.post("/sign-in/", {"email": f"pupil{pupil}@example.org"})
    assert len(mailoutbox) == 104 and b"Too many codes" in page.content


def test_a_failed_mail_is_logged_and_uses_up_no_code(client, db, mailoutbox, monkeypatch, caplog):
    def refuse(*_):
        raise ConnectionRefusedError("Connection refused")

    code = ask(client, mailoutbox)
    monkeypatch.setattr(codes, "send_mail", refuse)
    for _ in range(codes.MAX_FOR_AN_EMAIL + 1):
        assert "did not take the code" in client.post("/sign-in/", {"email": "new@example.org"}).text
    assert "Connection refused" in caplog.text
    assert client.post("/sign-in/code/", {"code": code}).url == "/"


def test_codes_from_before_the_clock_was_set_back_count_for_one_period_at_most(db, mailoutbox, monkeypatch):
    for _ in range(codes.MAX_FOR_AN_EMAIL):
        codes.send_code("new@example.org", "")
    moments = iter([0, 60 * codes.MINUTES, 60 * codes.MINUTES])
    monkeypatch.setattr("common.web.rate_limits.time", SimpleNamespace(time=lambda: next(moments)))
    with pytest.raises(Refusal, match="Too many codes"):
        codes.send_code("new@example.org", "")
    codes.send_code("new@example.org", "")
    assert len(mailoutbox) == codes.MAX_FOR_AN_EMAIL + 1


def test_a_link_works_once_and_looking_at_it_does_not_count(cast, command):
    path = command("login", "Trainer@example.org").strip().removeprefix("http://127.0.0.1:8000")
    first, second = Client(), Client()
    assert [second.get(path).status_code, second.head(path).status_code] == [200, 200]
    first.post(path)
    assert b"has been used" in second.post(path, follow=True).content
    assert (get_user(first), get_user(second).is_authenticated) == (cast["trainer"], False)


def test_tokens_are_stored_hashed_and_do_not_sign_in(cast, command, client):
    secret = command("token", "trainer").strip()
    assert accounts.trainer_with_token(secret) == cast["trainer"]
    assert secret not in str(Token.objects.values())
    client.post(f"/sign-in/link/{secret}/")
    assert not get_user(client).is_authenticated


@pytest.mark.parametrize("address", ["/games/Achi/moves.csv", "/players/Ada/export/"])
def test_a_token_downloads_what_its_role_may(cast, command, client, address):
    def status(token):
        return client.get(address, headers={"Authorization": f"Bearer {token}"}).status_code

    command("ai", "create", "Ada")
    trainer, creator = (accounts.issue_token(cast[who]) for who in ("trainer", "creator"))
    assert [status(trainer), status(creator), status("made-up")] == [200, 403, 401]
    assert client.get(address).url.startswith("/sign-in/")


def test_a_token_sends_no_form_and_so_gets_no_sign_in_link(cast, client):
    headers = {"Authorization": f"Bearer {accounts.issue_token(cast['admin'])}"}
    assert client.post("/people/links.csv", headers=headers).url.startswith("/sign-in/")


def test_the_admin_link_is_offered_until_an_admin_has_signed_in(client, db):
    admin = accounts.unclaimed_admin()
    assert admin.is_admin and not admin.has_usable_password() and accounts.unclaimed_admin() == admin
    client.post(accounts.sign_in_path(admin))
    assert accounts.unclaimed_admin() is None


def test_the_user_command_changes_only_what_it_is_given(cast, command):
    command("user", "trainer@example.org", "--name", "Coach")
    command("user", "trainer@example.org", "--role", "admin")
    account = Account.objects.get(email="trainer@example.org")
    assert (account.player.name, account.role) == ("Coach", "admin")


def test_an_expired_or_made_up_session_signs_nobody_in(cast, client):
    client.force_login(cast["creator"])
    assert client.get("/account/").status_code == 200
    Session.objects.update(expire_date=timezone.now())
    assert client.get("/account/").status_code == 302
    client.cookies["sessionid"] = "made-up" * 4
    assert client.get("/account/").status_code == 302
