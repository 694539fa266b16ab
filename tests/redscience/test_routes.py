"""Every route, as everyone. A route that is not in the table fails the first test."""

from http.cookies import SimpleCookie
from types import SimpleNamespace

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver, resolve

from common.jobs import runner
from curriculum.evaluation import comparisons, exams, proofs
from curriculum.lab import experiments
from curriculum.study import lessons
from games.models import RuleSet
from players import accounts, directory
from players.ai.algorithms import checked_settings
from players.models import Player
from players.remote import turns
from redscience.bench.crowd import Site, contest_with_a_match
from tests.helpers import brief_report, plan, run
from tournaments.models import Favoritism, Match
from tournaments.playground import seating

ANYONE = {"anonymous", "creator", "trainer", "owner", "admin"}
SIGNED_IN = ANYONE - {"anonymous"}
TRAINERS = {"trainer", "owner", "admin"}
OWNER = {"owner", "admin"}
ADMIN = {"admin"}

PLAYGROUND_ACTIONS = """select move one-click offer-draw undo stop-clock start-clock answer threshold automatic
pause resume try overrule go-on forget resign rematch sit-down cancel"""
ADA = "/players/Ada"
TABLE = [  # an address, the data to post to it if any, and who is let through
    ("/", None, ANYONE),
    ("/sign-in/", None, ANYONE),
    ("/sign-in/code/", None, ANYONE),
    ("/sign-in/link/{it.link}/", None, ANYONE),
    ("/sign-in/link/{it.link}/", {}, ANYONE),
    ("/sign-out/", {}, ANYONE),
    ("/account/", None, SIGNED_IN),
    ("/account/", {"do": "persona", "persona-name": "Alias"}, SIGNED_IN),
    ("/health/", None, ANYONE),
    *((f"/manual/{part}", None, ANYONE) for part in ("", "glossary/", "learning/")),
    ("/jobs/", None, ADMIN),
    ("/jobs/", {"cancel": 1, "retry": 1}, ADMIN),
    ("/people/", None, ADMIN),
    ("/people/", {"do": "role", "account": "{it.creator.pk}", "role": "admin"}, ADMIN),
    ("/people/", {"do": "enrol", "text": "new@example.org"}, ADMIN),
    ("/people/", {"do": "close"}, ADMIN),
    ("/people/links.csv", {}, ADMIN),
    ("/people/{it.creator.pk}/", None, ADMIN),
    *(("/people/{it.creator.pk}/", {"do": do, "name": "New"}, ADMIN) for do in ("rename", "link", "remove")),
    ("/people/", {"do": "confirm", "text": "new@example.org"}, ADMIN),
    ("/storage/", None, ADMIN),
    *(
        (address, data, OWNER)
        for address in (f"{ADA}/delete/", "/tournaments/{it.cup.pk}/delete/")
        for data in (None, {})
    ),
    *(("/games/Achi/delete/", data, ADMIN) for data in (None, {})),
    ("/players/", None, ANYONE),
    ("/connect/", None, ANYONE),
    ("/players/Afar/connection/", None, ANYONE),
    ("/avatars/robot/1.svg", None, ANYONE),
    ("/new-ai/", {"name": "New", "algorithm": "perceptron"}, TRAINERS),
    ("/import/", None, TRAINERS),
    ("/one-of-each/", {"name_prefix": "Lab", "game": "Achi", "curriculum": "Cup"}, TRAINERS),
    ("/study/", {"player": "{it.ada.pk}", "pupil": "Ada"}, TRAINERS),
    (f"{ADA}/", None, ANYONE),
    (f"{ADA}/curriculum/", None, ANYONE),
    (f"{ADA}/curriculum/progress/", None, ANYONE),
    (f"{ADA}/curriculum/1/counts/", None, OWNER),
    (f"{ADA}/profile/", None, ANYONE),
    *((f"{ADA}/curriculum/edit/", {"do": do}, TRAINERS) for do in ("fork", "benchmark", "profile", "show:{it.cup.pk}")),
    *(
        (f"{ADA}/curriculum/edit/", {"do": do}, OWNER)
        for do in (
            "save",
            "study",
            "suggested",
            "add-tournament",
            "remove:1",
            "train",
            "stop",
            "stop-tuning",
            "avatar",
            "export",
            "archive",
            "restore",
            "delete",
        )
    ),
    (f"{ADA}/avatar/", {"avatar": 5}, OWNER),
    ("/players/Creator/avatar/", {"avatar": 5}, {"creator", "admin"}),
    (f"{ADA}/export/", None, TRAINERS),
    ("/players/Secret/export/", None, OWNER),
    (f"{ADA}/verify/", {"game": "Achi"}, TRAINERS),
    (f"{ADA}/losing-line/Achi/?at=2", None, ANYONE),
    ("/verdicts/{it.proof.pk}/progress/", None, ANYONE),
    (f"{ADA}/exam/", {"game": "Achi"}, TRAINERS),
    *((f"/exams/{{it.exam.pk}}/{part}", None, ANYONE) for part in ("", "progress/")),
    ("/exams/{it.exam.pk}/delete/", {}, OWNER),
    *(("/compare/", data, TRAINERS) for data in (None, {"a": "Ada", "b": "Random", "game": "Achi"})),
    *((f"/comparisons/{{it.comparison.pk}}/{part}", None, ANYONE) for part in ("", "progress/")),
    ("/comparisons/{it.comparison.pk}/stop/", {}, OWNER),
    (f"{ADA}/stats/", None, ANYONE),
    (f"{ADA}/matches/", None, ANYONE),
    ("/matches/1/learned/", None, ANYONE),
    (f"{ADA}/stats.csv", None, ANYONE),
    (f"{ADA}/favoritism/", None, ANYONE),
    (f"{ADA}/favoritism.csv", None, ANYONE),
    (f"{ADA}/social/", {"standing": "{it.pair.a_id}", "check": "Random"}, TRAINERS),
    ("/players/MCTS-100/options/", None, ANYONE),
    ("/players/MCTS-100/options/", {"name": "Quick", "option_simulations": 10}, TRAINERS),
    ("/players/Tuned/options/shelve/", {"do": "archive"}, OWNER),
    ("/profile/?check=Ada", None, ANYONE),
    ("/profile.csv?check=Ada", None, ANYONE),
    ("/curves/?curve=Ada*Achi*rating", None, ANYONE),
    ("/curves.csv?curve=Ada*Achi*rating", None, ANYONE),
    ("/games/", None, ANYONE),
    ("/game-pictures/{it.live.game.digest}.svg", None, ANYONE),
    ("/games/Achi/", None, ANYONE),
    ("/games/Achi/standings.csv", None, ANYONE),
    ("/games/Achi/rules.json", None, ANYONE),
    ("/games/Achi/rename/", {"name": "Achi"}, ADMIN),
    ("/new-game/?copy=Achi", None, SIGNED_IN),
    ("/new-game/", {"do": "save", "name": "New"}, SIGNED_IN),
    ("/new-game/python/", {"do": "check", "text": "import os"}, SIGNED_IN),
    ("/games/Pig/rules.py", None, ANYONE),
    ("/import-game/", None, TRAINERS),
    ("/games/Achi/report/", {}, SIGNED_IN),
    ("/games/Achi/bots-play/", {"bot": "Random"}, ADMIN),
    ("/reports/{it.report.pk}/", {}, SIGNED_IN),
    *((f"/reports/{{it.report.pk}}/{part}", None, SIGNED_IN) for part in ("", "progress/", "tallies.csv")),
    ("/games/Achi/moves.csv", None, TRAINERS),
    ("/games/Achi/benchmark/", {"check": "Random", "add": "Ada"}, TRAINERS),
    ("/lab/", None, ANYONE),
    ("/lab/", {"name": "Hen", "technique": "tree", "function": "draws", "size": 64}, TRAINERS),
    ("/lab/", {"do": "softmax", "softmax-name": "Mild", "softmax-temperature": 0.01}, TRAINERS),
    ("/lab/strengths.csv", None, ANYONE),
    ("/lab/{it.experiment.pk}/", None, ANYONE),
    ("/lab/{it.experiment.pk}/stop/", {}, OWNER),
    *((f"/lab/players/Fowl-Tiny/{part}", None, ANYONE) for part in ("", "source.c", "differences.csv", "rounds.csv")),
    ("/tournaments/", None, ANYONE),
    ("/tournaments/new/", None, TRAINERS),
    ("/tournaments/import/", None, TRAINERS),
    ("/tournaments/{it.cup.pk}/", None, ANYONE),
    ("/tournaments/{it.cup.pk}/progress/", None, ANYONE),
    *((f"/tournaments/{{it.cup.pk}}/{sheet}.csv", None, TRAINERS) for sheet in ("matches", "moves")),
    ("/tournaments/{it.plan.pk}/edit/", None, OWNER),
    ("/tournaments/{it.plan.pk}/do/", {"do": "copy"}, TRAINERS),
    *(
        ("/tournaments/{it.plan.pk}/do/", {"do": do}, OWNER)
        for do in ("start", "abort", "archive", "restore", "delete")
    ),
    ("/tournaments/1/do/", {"do": "start"}, TRAINERS),  # a stock plan
    ("/tournaments/1/edit/", None, ADMIN),
    ("/sets/{it.match.set_id}/", None, ANYONE),
    ("/head-to-head/{it.pair.pk}/", None, ANYONE),
    ("/matches/{it.match.pk}/?at=3&ai=Ada", None, ANYONE),
    *((f"/matches/{{it.match.pk}}/review/{part}", None, ANYONE) for part in ("", "progress/")),
    ("/matches/{it.match.pk}/review/", {}, ANYONE),
    *(
        (f"/contests/{page}/{part}", data, OWNER | {"creator"})
        for page in ("matches/{it.practice.pk}/review", "entries/{it.entry.pk}/mistakes")
        for part, data in (("", None), ("", {}), ("progress/", None))
    ),
    ("/new-agent/", {"name": "New"}, TRAINERS),
    ("/players/Bot/versions/", None, ANYONE),
    ("/players/Bot/versions/", {}, OWNER),
    ("/players/Bot/versions/1.zip", None, OWNER),
    ("/people/", {"do": "forbid-agents"}, ADMIN),
    ("/contests/", None, ANYONE),
    *((f"/contests/{{it.contest.pk}}/{rest}", None, OWNER | {"creator"}) for rest in ("", "progress/")),
    *(("/contests/join/{it.contest.invitation}/", data, SIGNED_IN) for data in (None, {})),
    ("/contests/new/", None, TRAINERS),
    *((f"/contests/{{it.contest.pk}}/{rest}", None, OWNER) for rest in ("edit/", "download/", "grades.csv")),
    *(("/contests/{it.contest.pk}/", {"do": do}, OWNER) for do in ("run", "more", "extend", "delete")),
    *(("/contests/{it.contest.pk}/", {"do": do}, OWNER) for do in ("make-link", "stop-link")),
    ("/contests/{it.contest.pk}/download/", {"discard": "yes"}, OWNER),
    ("/contests/{it.contest.pk}/", {"remove": "{it.entry.student_id}"}, OWNER),
    ("/contests/{it.contest.pk}/", {"do": "hand-in"}, OWNER | {"creator"}),
    *(
        (f"/contests/entries/{{it.entry.pk}}/{rest}", None, OWNER | {"creator"})
        for rest in ("", "progress/", "code.zip")
    ),
    ("/contests/matches/{it.practice.pk}/", None, OWNER | {"creator"}),
    ("/play/", {"game": "Achi", "opponent": "Ada"}, ANYONE),
    ("/play/{it.live.pk}/", None, ANYONE),
    ("/play/{it.live.pk}/news/", None, ANYONE),
    ("/play/{it.live.pk}/join/", {"seat": 1}, ANYONE),
    *(
        (f"/play/{{it.live.pk}}/{action}/", {"move": "1,1", "step": 0}, {"owner"})
        for action in PLAYGROUND_ACTIONS.split()
    ),
]
API = [  # under /api/v1/: a method, an address, and who is let through. Each sends a token, and no cookie.
    *(("get", address, ANYONE) for address in ("", "schema/", "games/", "games/Achi/", "games/Achi/leaderboard/")),
    *(("get", f"players/{rest}", ANYONE) for rest in ("", "Ada/", "Ada/curves/")),
    *(("get", f"ais/Ada/{rest}", ANYONE) for rest in ("", "lessons/", "study/")),
    *(("get", f"matches/{rest}", ANYONE) for rest in ("", "{it.match.pk}/", "{it.match.pk}/moves/")),
    *(("get", address, ANYONE) for address in ("tournaments/", "tournaments/{it.cup.pk}/", "play/{it.live.pk}/")),
    ("post", "analysis/", ANYONE),
    ("post", "agents/", TRAINERS),
    ("get", "agents/Bot/versions/", ANYONE),
    ("get", "agents/Bot/versions/1/", OWNER),
    ("get", "contests/", SIGNED_IN),
    ("post", "contests/", TRAINERS),
    ("post", "contests/join/{it.contest.invitation}/", SIGNED_IN),
    ("get", "contests/{it.contest.pk}/", OWNER | {"creator"}),
    *((method, "contests/{it.contest.pk}/", OWNER) for method in ("patch", "delete")),
    *((method, "contests/{it.contest.pk}/entries/", OWNER | {"creator"}) for method in ("get", "post")),
    ("post", "contests/{it.contest.pk}/final/", OWNER),
    ("post", "remote-players/", SIGNED_IN),
    ("get", "remote-players/Afar/", ANYONE),
    ("get", "remote-players/Afar/turns/", {"owner"}),
    ("post", "remote-players/Afar/answers/", {"owner"}),
    ("post", "reviews/", ANYONE),
    *((method, "matches/{it.match.pk}/review/", ANYONE) for method in ("get", "post")),
    *(("get", address, ANYONE) for address in ("comparisons/", "comparisons/{it.comparison.pk}/")),
    ("post", "comparisons/", TRAINERS),
    ("post", "comparisons/{it.comparison.pk}/stop/", OWNER),
    *((method, "games/Tic-Tac-Toe/report/", SIGNED_IN) for method in ("get", "post")),
    ("post", "positions/", ANYONE),
    *(("get", address, SIGNED_IN) for address in ("me/", "play/")),
    ("post", "play/{it.live.pk}/join/", SIGNED_IN),
    ("get", "play/{it.live.pk}/wait/", {"owner"}),
    *(("post", address, SIGNED_IN) for address in ("games/", "play/")),
    *(("post", address, TRAINERS) for address in ("ais/", "ais/Ada/forks/", "imports/", "tournaments/")),
    ("post", "tournaments/1/start/", TRAINERS),
    ("get", "ais/Ada/export/", TRAINERS),
    ("get", "ais/Secret/export/", OWNER),
    ("delete", "games/Achi/", ADMIN),
    ("patch", "ais/Ada/", OWNER),
    *(("post", f"ais/{rest}", OWNER) for rest in ("Ada/lessons/", "Ada/study/", "Ada/train/", "Secret/forks/")),
    *(("delete", address, OWNER) for address in ("ais/Ada/", "ais/Ada/lessons/0/", "tournaments/{it.plan.pk}/")),
    *(("post", f"tournaments/{{it.plan.pk}}/{action}/", OWNER) for action in ("start", "abort")),
    *(("post", f"play/{{it.live.pk}}/{action}/", {"owner"}) for action in ("moves", "resign")),
]


@pytest.fixture
def it(cast):
    owner = cast["owner"]
    ada = directory.create_ai("Ada", checked_settings(), owner)
    Player.objects.filter(pk=directory.create_ai("Secret", checked_settings(), owner).pk).update(shared=False)
    runner.finish((proof := proofs.request(ada, RuleSet.named("Achi"))).work)
    turns.connect("Afar", owner, 1, 1)
    directory.create_bot("Tuned", "mcts", {"simulations": 5}, owner)
    contest = (practice := contest_with_a_match(owner, cast["creator"])).entry.contest
    return SimpleNamespace(
        proof=proof,
        exam=exams.request_solved(ada, proof.game, owner),
        comparison=comparisons.request(proof.game, ada, Player.named("Random"), owner=owner),
        report=brief_report("Tic-Tac-Toe"),
        contest=contest,
        entry=practice.entry,
        practice=practice,
        ada=ada,
        experiment=experiments.start_softmax("Gentle", 0.01, owner),
        creator=cast["creator"],
        link=accounts.issue_token(cast["creator"], "link"),
        cup=run(plan("Achi", "Ada", "Random", matches=4, name="Cup", owner=owner)),
        plan=plan("Achi", "Ada", "Random", name="Plan", owner=owner),
        pair=Favoritism.objects.get(a__player=ada),
        match=Match.objects.first(),
        live=seating.begin(RuleSet.named("Achi"), owner.player, [ada], seat=0),
    )


def test_every_route_is_in_the_table(it):
    routes = {name for name in get_resolver().reverse_dict if isinstance(name, str)}
    addresses = [*(address for address, *_ in TABLE), *(f"/api/v1/{address}" for _, address, _ in API)]
    assert {resolve(address.format(it=it).partition("?")[0]).url_name for address in addresses} == routes
    views = [(method, resolve(f"/api/v1/{address}".format(it=it)).func) for method, address, _ in API]
    for _, view in views:
        answered = {method for method in ("get", "post", "put", "patch", "delete") if hasattr(view.cls, method)}
        assert {method for method, other in views if other is view} == answered


def check_api(it, cast, who):
    client = Client(headers={"Authorization": f"Bearer {accounts.issue_token(cast[who])}"} if who in cast else {})
    for method, address, allowed in API:
        with transaction.atomic():
            response = client.generic(method.upper(), f"/api/v1/{address}".format(it=it), "{}", "application/json")
            assert (response.status_code in (401, 403)) == (who not in allowed), (method, address)
            assert b"@example.org" not in response.getvalue()
            transaction.set_rollback(True)


@pytest.mark.parametrize("who", sorted(ANYONE))
def test_each_role_gets_what_it_may_and_nothing_else(it, cast, who):
    check_api(it, cast, who)
    client = Client()
    if who in cast:
        client.force_login(cast[who])
    cookies = client.cookies.output(header="", attrs=[], sep=";")
    for address, data, allowed in TABLE:
        with transaction.atomic():
            client.cookies = SimpleCookie(cookies)  # signing out or in is rolled back too
            address = address.format(it=it)
            sent = {key: str(value).format(it=it) for key, value in (data or {}).items()}
            with CaptureQueriesContext(connection) as queries:
                response = client.get(address) if data is None else client.post(address, sent)
                body = response.getvalue().decode(errors="replace")
            refused = response.status_code == 403 or response.get("Location", "").startswith("/sign-in/?next=")
            assert response.status_code in (200, 302, 403), (address, data)
            assert refused == (who not in allowed), (address, data)
            assert not refused or all(query["sql"].startswith("SELECT") for query in queries), (address, data)
            private = {f"{other}@example.org" for other in cast if who not in (other, "admin")}
            if who == "owner" and address.startswith(it.contest.get_absolute_url()):
                private.remove("creator@example.org")  # their student's
            assert not any(email in body for email in private), address
            transaction.set_rollback(True)


@pytest.mark.slow
def test_nonsense_in_an_address_or_a_form_never_breaks_a_page(it, cast, client):
    fields = "at ai added by before check add curve game page pick q score player show sort standing tournament do"
    client.force_login(cast["admin"])
    fields += " augmentation adviser opponent person threshold look kind trial"
    for nonsense in ("", "-1", "9" * 18, "9" * 30, "²\0<b>*'*%"):
        sent = dict.fromkeys([*fields.split(), "avatar", "account", "revoke", "step", "move", "seat", "name"], nonsense)
        for address, data in {address: data for address, data, _ in TABLE}.items():
            address = address.format(it=it).partition("?")[0]
            response = client.get(address, sent) if data is None else client.post(address, sent)
            assert response.status_code in (200, 302, 403, 404), (address, nonsense)
            if address.startswith("/sign-"):
                client.force_login(cast["admin"])


@pytest.mark.slow
def test_no_page_makes_more_queries_as_the_data_grows(db, client):
    site = Site()
    client.force_login(site.admin)

    def queries():
        counts = {}
        for page, address in site.pages().items():
            client.get(address)  # what a process loads once is not counted
            with CaptureQueriesContext(connection) as made:
                assert client.get(address).status_code == 200
            counts[page] = len(made)
        return counts

    fresh = queries()
    site.fill(10, 200)
    lessons.add(site.rival, [site.tournament], [site.random], [site.ai])
    assert {page: count for page, count in queries().items() if count > fresh[page]} == {}
