"""Forms that are sent twice, late or from someone else's page."""

import re
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games import rule_files
from games.models import RuleSet
from players import accounts, directory
from players.ai.algorithms import checked_settings
from players.models import Player, Token
from redscience.models import Submission
from tests.pages import Browser, Page
from tournaments.models import LiveMatch
from tournaments.playground import seating

HTMX = {"HX-Request": "true"}


@pytest.fixture
def owner(cast):
    directory.create_ai("Ada", checked_settings(), cast["owner"])
    return Browser(cast["owner"])


def forks():
    return Player.objects.filter(forked_from__name="Ada").count()


def test_a_second_send_gets_the_first_outcome_and_a_fresh_page_works_again(owner):
    fork = owner.open("/players/Ada/").request("Fork")
    first, second = owner.send(*fork), owner.send(*fork)
    assert (first.address, forks()) == (second.address, 1)
    assert "Forked Ada" in first.text and "sent twice" in second.text
    owner.open("/players/Ada/")
    assert "no-store" in owner.page.response["Cache-Control"]  # so Back gives a fresh page too
    owner.press("Fork")
    assert forks() == 2


def test_a_token_is_made_once_and_its_secret_is_never_stored(owner):
    create = owner.open("/account/").request("Create", **{"token-name": "Laptop"})
    secret = re.search("<code>([0-9a-f]+)</code>", owner.send(*create).text)[1]
    assert secret not in owner.send(*create).text
    assert accounts.account_with_token(secret) == Token.objects.get().account
    assert secret not in f"{Submission.objects.values()} {[each.get_decoded() for each in Session.objects.all()]}"


def test_a_guest_whose_first_answer_was_dropped_gets_a_seat(db):
    guest = Browser()
    start = guest.open("/play/?game=Achi&opponent=Random").request("Start the match")
    guest.post(*start)
    del guest.cookies["sessionid"]
    assert "Resign" in guest.send(*start).text
    assert Browser().post(*start).status_code == 403  # it is not another browser's to send


def test_a_send_that_never_finished_is_not_done_again_and_is_forgotten_in_a_day(owner, monkeypatch):
    monkeypatch.setattr("redscience.middleware.submissions.WAIT_SECONDS", 0.1)
    fork = owner.open("/players/Ada/").request("Fork")
    owner.send(*fork)
    Submission.objects.update(led_to="")
    assert (owner.post(*fork).status_code, forks()) == (409, 1)
    Submission.objects.update(created=timezone.now() - timedelta(days=2))
    owner.open("/account/")
    owner.press("Add", **{"persona-name": "Alias"})
    assert Submission.objects.count() == 1


def test_a_move_writes_no_submission(owner, cast):
    live = seating.begin(RuleSet.named("Achi"), cast["owner"].player, [Player.named("Random")], seat=0)
    move = owner.open(live.get_absolute_url()).request("Resign", move="1,1")[1]
    with CaptureQueriesContext(connection) as queries:
        assert owner.post(f"{live.get_absolute_url()}move/", move).status_code == 302
    assert LiveMatch.objects.get().step > live.step
    assert not [query for query in queries if "redscience_" in query["sql"]]


@pytest.mark.parametrize("ending", ["expired", "no cookies", "someone else"])
def test_a_late_form_is_refused_and_works_when_its_owner_sends_it_again(owner, cast, ending):
    rules = rule_files.exported(RuleSet.named("Achi")).replace(b'"line": 3', b'"line": 2')
    send = owner.open("/import-game/").request("Import", name="Late", file=SimpleUploadedFile("late.json", rules))
    Session.objects.all().delete()
    if ending != "expired":
        owner.cookies.clear()
    if ending == "someone else":
        owner.force_login(cast["trainer"])
    assert "reload this page" in owner.send(*send).text
    assert not RuleSet.find("Late") and not Submission.objects.exists()
    owner.force_login(cast["owner"])
    owner.open("/")
    for _ in range(2):
        send[1]["file"].seek(0)
        assert owner.send(*send).address == "/games/Late/"
    assert RuleSet.named("Late").creator == cast["owner"]


def test_a_token_that_the_site_did_not_sign_is_refused(owner):
    page = owner.open("/new-ai/")
    forged = page.value("csrfmiddlewaretoken") + "0"
    assert owner.post(*page.request("Create AI", csrfmiddlewaretoken=forged)).status_code == 403


def test_a_page_from_before_a_new_sign_in_still_works_but_not_from_another_site(owner):
    create = owner.open("/new-ai/").request("Create AI", name="Bea")
    owner.cookies["csrftoken"] = "a" * 32
    assert owner.post(*create, headers={"Origin": "https://example.org"}).status_code == 403
    assert owner.send(*create).address == "/players/Bea/curriculum/"


def test_htmx_is_told_to_sign_in_again(owner, cast):
    redraw = owner.open("/new-game/?copy=Tic-Tac-Toe").request("Try it")
    owner.force_login(cast["trainer"])
    answers = [owner.post(*redraw, headers=HTMX), Browser().get("/new-game/", headers=HTMX)]
    assert [(each.status_code, "sign in again" in Page(each).text) for each in answers] == [(403, True)] * 2


@pytest.mark.parametrize(
    ("address", "page"),
    [
        ("/games/Achi/benchmark/?page=2", "/games/Achi/?page=2"),
        ("/players/Ada/curriculum/edit/", "/players/Ada/curriculum/"),
        ("/sign-out/", "/"),
    ],
)
def test_the_address_that_takes_a_form_leads_to_its_page(owner, address, page):
    assert owner.open(address).address == page
