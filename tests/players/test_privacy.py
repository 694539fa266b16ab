"""What guests can learn of a class, which links still sign in, and what Remove leaves."""

import contextlib
import gzip
import re

import pytest
from django.contrib.sessions.models import Session
from django.urls import URLResolver, get_resolver

from games.models import RuleSet
from players import accounts, directory
from players.accounts import enrolment
from players.ai.algorithms import checked_settings
from redscience.operations.backups import backup
from tests.pages import Browser
from tests.tournaments.sitting import Sitter
from tournaments.playground import seating

QUERIES = ("", "?show=all&q=zel", "?player=Zelda-Qui", "?game=Achi&opponent=Zelda-Qui&a=Zelda-Qui")


@pytest.fixture
def student(db):
    return enrolment.enrol(enrolment.preview("email,name\nzelda@example.org,Zelda Quist", None))[0]


def routes(patterns, prefix="/"):
    for each in patterns:
        route = prefix + str(each.pattern)
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


@pytest.mark.slow
def test_no_route_shows_a_guest_someone_who_was_only_enrolled(student, cast, client):
    directory.create_ai("Ada", checked_settings(), cast["owner"])
    checked = 0
    for route in routes(get_resolver().url_patterns):
        if re.search(r"<(?!name:)", route):
            continue
        for name in ("Ada", "Achi", "Zelda-Qui") if "<" in route else [""]:
            for query in [""] if name else QUERIES:
                response = client.get(re.sub("<.*?>", name, route) + query, follow=True)
                assert b"Quist" not in response.getvalue(), (route, name, query)
                checked += 1
        if "<" in route:  # nor can a guess at the name be confirmed
            found, unknown = (client.get(re.sub("<.*?>", name, route)) for name in ("Zelda-Quist", "Nobody"))
            assert found.status_code == unknown.status_code, route
    assert checked > 100


def test_people_are_shown_to_those_signed_in_and_to_guests_once_they_have_done_something(student, cast, client):
    def listed(**headers):
        return {each["name"] for each in client.get("/api/v1/players/?type=human", headers=headers).json()["results"]}

    assert listed() == set()
    assert "Zelda-Quist" in listed(Authorization=f"Bearer {accounts.issue_token(cast['creator'])}")
    assert "Zelda-Quist" in Browser(cast["creator"]).open("/players/?show=all&q=zel").text
    directory.create_ai("Ada", checked_settings(), cast["owner"])
    Sitter(student).begin(opponent="Random", seat=0).do("resign")
    assert listed() == {"Owner", "Zelda-Quist"}
    assert client.get("/players/Zelda-Quist/", follow=True).status_code == 200


def signs_in(path):
    browser = Browser()
    browser.open(path)
    return "Sign out" in browser.press("Sign in").text


def ask_for_code(email):
    browser = Browser()
    browser.open("/sign-in/")
    browser.press("Send me a code", email=email)
    return browser


def test_a_new_link_or_a_sign_in_ends_the_other_links(student, cast, mailoutbox):
    earlier, anothers, later = map(accounts.sign_in_path, (student, cast["admin"], student))
    assert [*map(signs_in, (earlier, later, anothers))] == [False, True, True]
    unused = accounts.sign_in_path(student)
    browser = ask_for_code(student.email)
    assert "Sign out" in browser.press("Sign in", code=re.search(r"\d{8}", mailoutbox[0].body)[0]).text
    assert not signs_in(unused)


def test_the_link_that_serve_printed_ends_when_any_admin_signs_in(db):
    printed = accounts.sign_in_path(accounts.unclaimed_admin())
    assert signs_in(accounts.sign_in_path(accounts.enrol("head@example.org", "Head", "admin")[0]))
    assert not signs_in(printed)


def test_enrolling_a_class_closes_sign_up(db, mailoutbox):
    previewed = enrolment.preview("ann@example.org", None)
    assert accounts.sign_up_is_open()
    enrolment.enrol(previewed)
    assert "takes no new addresses" in ask_for_code("stranger@example.org").page.text
    assert not mailoutbox


def test_remove_leaves_the_address_nowhere(student, cast, monkeypatch):
    monkeypatch.setattr("redscience.operations.backups._snapshot", contextlib.nullcontext)
    ask_for_code(student.email)
    Browser(student).open("/account/")
    accounts.remove(student, cast["admin"])
    assert b"zelda@" not in gzip.decompress(b"".join(backup()))
    assert not Session.objects.exists()


def test_a_link_made_at_the_sites_own_computer_is_one_that_others_can_open(student, cast, client, settings):
    settings.SHARED_ADDRESS, settings.ALLOWED_HOSTS = "http://192.0.2.7:8000", ["*"]
    client.force_login(cast["admin"])
    for host, shown in (("127.0.0.1:8000", "192.0.2.7:8000"), ("classroom.example:8000", "classroom.example:8000")):
        page = client.post(f"/people/{student.pk}/", {"do": "link"}, headers={"Host": host}, follow=True)
        assert f"http://{shown}/sign-in/link/" in page.text
        waiting = seating.begin(RuleSet.named("Achi"), cast["admin"].player, [None], seat=0).get_absolute_url()
        assert f"http://{shown}{waiting}" in client.get(waiting, headers={"Host": host}).text
