"""Every form on the site, found by crawling it: sent twice it works once, and a refusal keeps what was typed."""

import re
from contextlib import contextmanager
from copy import deepcopy
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import resolve

from common.jobs import runner
from common.models import Job, RateCount
from curriculum.evaluation import proofs
from curriculum.exchange import writing
from curriculum.lab import experiments
from curriculum.study import lessons
from games import rule_files
from games.authored.family import STOCK
from games.models import RuleSet, save_rule_set
from games.outcomes import LOSE
from players import accounts, directory
from players.ai.algorithms import checked_settings
from players.models import Player, SiteSettings
from redscience.bench.crowd import contest_with_a_match
from tests.agents.writing import zipped
from tests.helpers import drain, plan, run
from tests.pages import Browser, Page
from tests.processes import ROOT
from tournaments.models import Contest, LiveMatch, Match
from tournaments.playground import seating
from tournaments.report import reports
from tournaments.report.models import Report
from tournaments.review import reviewing
from tournaments.running import lifecycle

NONSENSE = "no * such, thing"
ERROR = re.compile(r'class="(?:field-error|notice error)[^"]*"[^>]*>([^<]+)')
PAGES_A_ROUTE = 8
TYPED = {  # what to enter, by the route that takes a form, where the page's own values will not do
    "account": {"persona-name": "Alias", "token-name": "Laptop"},
    "benchmark": {"check": ["Random", "Ada"]},
    "compare": {"a": "Ada", "b": "Random", "game": "Achi"},
    "contest-edit": {"name": "Renamed"},
    "contest-new": {"name": "New"},
    "curriculum-edit": {"tournament": "Random 3on5sq 500", "player": "Ada"},
    "game-editor": {"name": "New", "text": STOCK["Pig"]["source"].replace("GOAL = 100", "GOAL = 20")},
    "game-import": {"name": "New"},
    "game-new": {"name": "New", "rows": "7"},
    "game-rename": {"name": "Renamed"},
    "import": {"name": "New"},
    "lab": {"name": "Hen", "softmax-name": "Mild"},
    "matches-import": {"name": "Theirs"},
    "new-agent": {"name": "New"},
    "new-ai": {"name": "New"},
    "one-of-each": {"name_prefix": "Lab"},
    "people": {"text": "new@example.org"},
    "playground-do": {"threshold": "0.5"},
    "sign-in": {"email": "new@example.org"},
    "social": {"check": ["Random"]},
    "study": {"pupil": "Bob"},
    "tournament-edit": {"name": "Renamed"},
}


class Kind(NamedTuple):
    """What tells one button from another, whichever player, game or row it is about."""

    route: str
    method: str
    button: str
    has_boxes: bool


def kind_of(form, button):
    match, name = resolve(urlsplit(form.action(button)).path), button.get("name", "")
    words = f"{match.kwargs.get('action', '')} {name} {button['value'] if name == 'do' else form.fields().get('do')}"
    return Kind(match.url_name, form.method(button), re.sub(r"\d+", "", words), bool(form.boxes()))


def stored():
    """Every row, but for those of sessions, of the guard itself and of limits on rates."""
    models = [each for each in apps.get_models() if each._meta.app_label not in ("sessions", "redscience")]
    models.remove(RateCount)
    return {model._meta.label: list(model._base_manager.order_by("pk").values_list()) for model in models}


def errors(page):
    return ERROR.findall(page.text.partition("<main")[2])


class Crawler:
    """Follows links, and presses each kind of button once, going on from the page that it leads to."""

    def __init__(self, files):
        self.files, self.visits, self.attempts, self.faults = files, {}, set(), []
        self.templates, self.pressed, self.worked, self.refused = set(), set(), set(), set()

    def crawl(self, browser, *addresses, follow=True):
        self.browser, waiting = browser, list(addresses)
        for address in waiting:
            seen = self.visits.setdefault((browser, resolve(urlsplit(address).path).url_name), set())
            if len(seen) < PAGES_A_ROUTE and urlsplit(address).path not in seen:
                seen.add(urlsplit(address).path)
                response = browser.get(address, follow=True)
                if response.get("Content-Type", "").startswith("text/html"):
                    self.try_forms(page := Page(response))
                    own = [link for link in page.links if follow and not urlsplit(link).netloc]
                    waiting += [link for link in own if re.fullmatch(r"/(?!api/)[^.]*", urlsplit(link).path)]

    @contextmanager
    def undone(self):
        cookies = deepcopy(self.browser.cookies)
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
        self.browser.cookies = cookies

    def try_forms(self, page):
        self.templates |= {template.name for template in page.response.templates}
        for form in page.forms:
            for button in form.buttons or [{}]:
                kind, attempt = kind_of(form, button), (self.browser, form.action(button))
                idle = kind.route not in self.worked and attempt not in self.attempts  # it may work on this page
                if idle or kind not in self.pressed:
                    self.pressed.add(kind)
                    self.attempts.add(attempt)
                    if form.boxes():
                        self.refuse(form, button, kind)
                    if form.method(button) == "post":
                        self.send_twice(form, button, kind)

    def refuse(self, form, button, kind):
        address, data = form.request(button, **dict.fromkeys(form.boxes(), NONSENSE))
        with self.undone():
            send = self.browser.post if form.method(button) == "post" else self.browser.get
            response = send(address, data, follow=True)
            if not response.streaming and errors(page := Page(response)):
                self.refused.add(kind.route)
                shown = [each for other in page.forms for each in other.controls if each.get("value") == NONSENSE]
                if lost := set(form.boxes()) - {each["name"] for each in shown}:
                    self.faults.append((kind, "lost what was typed", sorted(lost)))
                if self.browser.get(page.address, follow=True).status_code != 200:
                    self.faults.append((kind, "was refused at an address with no page"))

    def send_twice(self, form, button, kind):
        route = kind.route
        address, data = form.request(button, **TYPED.get(route, {}))

        def send():
            upload = {"file": SimpleUploadedFile("file", self.files[route])} if route in self.files else {}
            return self.browser.post(address, data | upload)

        with self.undone():
            before, first, once, second = stored(), send(), stored(), send()
            if stored() != once and route != "people-links":  # each download is of fresh links
                self.faults.append((kind, "did its work twice"))
            if (first.status_code, first.get("Location")) != (second.status_code, second.get("Location")):
                self.faults.append((kind, "had two outcomes", first.status_code, second.status_code))
            if once != before:
                self.worked.add(route)
            response = self.browser.get(first.url, follow=True) if first.status_code == 302 else first
            assert response.status_code == 200, kind
            if response["Content-Type"].startswith("text/html"):
                self.try_forms(Page(response))


@pytest.fixture
def admin(cast):
    """An Admin with something in every state that has a form of its own."""
    admin, achi, random = cast["admin"], RuleSet.named("Achi"), Player.named("Random")
    ada, bob, _ = (directory.create_ai(name, checked_settings(), admin) for name in ("Ada", "Bob", "Cy"))
    lessons.add(ada, [run(plan("Achi", "Ada", "Random", matches=2, owner=admin))])
    lessons.study(ada)
    proofs.request(ada, achi)
    experiments.start_softmax("Gentle", 0.01, admin)
    drain()
    ada.refresh_from_db()
    lessons.add(bob, [plan("Achi", "Random", "Random", matches=2, owner=admin)], [ada])
    lifecycle.start(plan("Achi", "Ada", "Random", owner=admin))
    experiments.start_softmax("Unfinished", 0.02, admin)
    Job.objects.filter(kind="experiment").update(failure="The disk was full.")
    save_rule_set("Mine", "line", {"clock": 99}, admin)
    accounts.issue_token(admin)
    reports.request(achi.rules, admin)
    Job.objects.filter(kind="report").update(failure="The disk was full.")
    contest_with_a_match(admin, admin)
    SiteSettings.objects.update_or_create(pk=1, defaults={"agent_uploads": True})
    seating.begin(achi, admin.player, [random], ada, seat=0, augmentation="debating")
    seating.begin(achi, admin.player, [None], seat=0)
    return admin


@pytest.mark.slow
def test_every_form_works_once_and_keeps_what_was_refused(admin, cast):
    rules = rule_files.exported(RuleSet.named("Achi")).replace(b'"clock": 60', b'"clock": 5')
    crawler = Crawler(
        {"import": writing.export(Player.named("Ada")), "game-import": rules, "matches-import": b"4545454"}
    )
    crawler.files |= dict.fromkeys(("agent", "new-agent", "contest"), b"print()")
    crawler.files["contest-download"] = zipped({"ann.py": "print()"})
    spare = run(plan("Achi", "Random", "Random", matches=2, owner=admin))  # nothing depends on it, so it can be deleted
    matches = [live.get_absolute_url() for live in LiveMatch.objects.all()]
    lost = Match.objects.filter(seats__outcome=LOSE).first()
    review = reviewing.request(reviewing.Played.recorded(lost), admin)
    runner.finish(review.work)
    review.refresh_from_db()
    mistake = next(each for each in reviewing.described(review)["moves"] if each["mark"])
    reviewed = f"{lost.get_absolute_url()}review/?at={mistake['number']}"
    for query in ("", "&try", f"&try&pick={mistake['better']}"):
        crawler.crawl(Browser(admin), reviewed + query, follow=False)
    crawler.crawl(
        Browser(admin),
        "/games/Mine/",
        "/new-game/python/",
        f"{spare.get_absolute_url()}delete/",
        "/players/Bot/versions/",
        Report.objects.get().get_absolute_url(),
        *matches,
        "/",
    )
    crawler.crawl(Browser(), *matches, "/sign-in/", accounts.sign_in_path(cast["creator"]))
    crawler.crawl(Browser(cast["trainer"]), f"/contests/join/{Contest.objects.get().invitation}/")
    assert crawler.faults == []

    folder = ROOT / "templates"
    with_forms = {str(path.relative_to(folder)) for path in folder.rglob("*.html") if "<form" in path.read_text()}
    assert with_forms <= crawler.templates
    posted = [kind for kind in crawler.pressed if kind.method == "post"]
    # Every other route did some work. Signing out changes no row, and the crawler has no code to sign in with.
    assert {kind.route for kind in posted} - crawler.worked == {"sign-out", "sign-in-code"}
    assert {kind.route for kind in posted if kind.has_boxes} <= crawler.refused
