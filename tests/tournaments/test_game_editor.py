"""The editor of games in Python, and the choice of a kind of game that leads to it."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from games import models, rule_files
from games.authored import trials
from games.authored.family import STOCK
from games.models import RuleSet
from redscience.pages.factory import tryout, turns
from tournaments.report.models import Report

EDITOR, HTMX = "/new-game/python/", {"HX-Request": "true"}
PIG = STOCK["Pig"]["source"]
HEAP = '''"""Take <b>stones</b>."""
from games import GameRules, Numbers

class Heap(GameRules):
    players = 2
    stones = Numbers(up_to=9, start=9)

    def moves(self):
        yield "<b>one</b>"

    def play(self, move):
        self.stones -= 1
        if self.stones == 0:
            self.win(self.mover)  # </textarea></pre></template><b>
'''


@pytest.fixture
def send(client, cast):
    client.force_login(cast["creator"])
    return lambda text=HEAP, headers=None, **sent: client.post(EDITOR, {"text": text} | sent, headers=headers)


def test_new_game_asks_which_kind_and_each_copy_opens_the_page_for_its_kind(client, send):
    kinds = client.get("/new-game/").context["kinds"]
    assert {game.name for game in kinds["python"]} == {*STOCK}
    for name, record in STOCK.items():
        assert client.get(f"/new-game/?copy={name}", follow=True).context["text"] == record["source"]
    assert client.get(f"{EDITOR}?copy=Achi", follow=True).context["twin"].name == "Achi"


@pytest.mark.parametrize("action", ["check", "report", "create"])
@pytest.mark.parametrize(("old", "new", "line"), [("players = 2", "import os", 5), ("-= 1", "-= 2", 12)])
def test_a_mistake_is_shown_at_its_line_and_nothing_is_stored(send, action, old, new, line):
    page = send(text := HEAP.replace(old, new), do=action, name="Heap")
    assert [each["line"] for each in page.context["mistakes"]] == [line]
    assert page.context["text"] == text
    assert not (Report.objects.exists() or RuleSet.find("Heap"))


def test_a_files_words_stay_text_and_anyone_can_read_it(client, send):
    pages = [
        send(do="check"),
        send(pick="<b>one</b>"),
        send(HEAP + "X = ['<b>']"),
        send(do="upload", file=upload(HEAP)),
    ]
    assert pages[1].context["tryout"].story == ["Red: <b>one</b>", "Blue: <b>one</b>"]
    address = send(do="create", name="Heap").url
    client.logout()
    pages.append(client.get(address))
    for page in pages:
        assert "&lt;/textarea&gt;&lt;/pre&gt;&lt;/template&gt;&lt;b&gt;" in page.text
        assert not any(markup in page.text for markup in ("<b>one", "<b>stones", "</template><b>", "'<b>"))
    assert client.get("/games/Heap/rules.py").getvalue().decode() == HEAP
    assert client.get("/games/Achi/rules.py").status_code == 404


@pytest.mark.parametrize("sides", [{}, {"all_sides": "on"}])
def test_a_try_with_dice_goes_to_its_end(send, sides):
    text, moves = PIG.replace("GOAL = 100", "GOAL = 8"), []
    for _ in range(100):
        played = send(text, moves="\r\n".join(moves), pick="roll", **sides).context["tryout"]
        if played.position.moves == ["hold"]:
            played = send(text, moves="\r\n".join(played.texts), pick="hold", **sides).context["tryout"]
        assert played.texts[: len(moves)] == moves
        moves = played.texts
        if played.position.over:
            break
    assert played.status.endswith(" won")


def test_a_seat_that_moves_on_and_on_is_paused(send, monkeypatch):
    monkeypatch.setattr(tryout, "SECONDS", -1)
    text = HEAP.replace("self.stones -= 1", "self.stones -= 1\n        self.next = 1")
    page = send(text, pick="<b>one</b>")
    assert len(page.context["tryout"].made) == 2
    assert "Go on" in page.text
    assert not page.context["board"].buttons
    assert "too slow to go on with" in send(text, moves="<b>one</b>").context["problem"]


def test_a_fault_that_only_a_try_meets_is_shown(send):
    text = HEAP.replace("up_to=9, start=9", "up_to=40, start=40").replace(
        'yield "<b>one</b>"', "yield 0\n        yield 1"
    )
    text = text.replace(
        "self.stones -= 1", "self.stones -= 1 + (self.stones == 1)\n        if move:\n            self.tie()"
    )
    assert (
        "Line 13: `self.stones` would become -1"
        in send(text, moves="0\n" * 39, pick="0", all_sides="on").context["fault"]
    )


def upload(text, encoding="utf-8"):
    return SimpleUploadedFile("game.py", text.encode(encoding))


def test_an_upload_replaces_the_text_unless_it_is_refused(send):
    for file in (
        upload(PIG.replace("\n", "\r\n"), "utf-16"),
        upload(rule_files.exported(RuleSet.named("Pig")).decode()),
    ):
        assert send(do="upload", file=file).context["text"] == PIG
    assert send(do="upload", file=upload("def (")).context["uploaded"] == "def ("
    achi = rule_files.exported(RuleSet.named("Achi")).decode()
    for text, words in ((achi, "not written in Python"), ("", "empty"), ("\0\1\2", "not a text file")):
        page = send(do="upload", file=upload(text)).context
        assert words in page["problem"]
        assert page["text"] == HEAP


def test_a_report_leads_back_to_its_draft(client, send):
    report = client.get(send(do="report", name="A&B", headers=HTMX)["HX-Redirect"])
    page = client.get(report.context["factory"], follow=True).context
    assert (page["text"], page["naming"]["name"].value()) == (HEAP, "A&B")


def test_the_factorys_allowance_holds(send, cast, monkeypatch):
    monkeypatch.setattr(models, "GAMES_A_CREATOR", 1)
    models.save_rule_set("Mine", "line", {"clock": 99}, cast["creator"])
    assert "all that a Creator may" in send(do="create", name="Heap").context["naming"].errors["name"][0]
    assert not RuleSet.find("Heap")


@pytest.mark.parametrize("action", ["check", "report", "create"])
def test_trials_run_in_no_transaction(send, monkeypatch, action):
    depths, outside = [], len(connection.atomic_blocks)
    monkeypatch.setattr(trials, "try_out", lambda machine: depths.append(len(connection.atomic_blocks)))
    send(do=action, name="Heap")
    assert set(depths) == {outside}


def test_drafts_wait_for_a_place_without_holding_a_thread(client, send, cast):
    with turns.turn(cast["admin"]):
        assert "tryout" in send().context
        with turns.turn(cast["trainer"]):
            assert json.loads(send(headers=HTMX)["HX-Trigger"])["wait"]["seconds"] == 1
            assert client.get("/games/Pig/").status_code == 200
    with turns.turn(cast["creator"]):
        assert send().status_code == 429
    assert "tryout" in send().context


def test_an_account_pays_for_the_time_that_its_drafts_take(client, send, cast, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(turns.time, "thread_time", iter([0, turns.SECONDS_A_MINUTE]).__next__)
        with turns.turn(cast["creator"]):
            pass
    page = send(do="create", name="Heap")
    assert (page.status_code, page.context["text"]) == (429, HEAP)
    assert not RuleSet.find("Heap")
    client.force_login(cast["trainer"])
    assert "tryout" in send().context
