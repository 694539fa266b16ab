"""A file is a game like any other, on a site."""

import pytest

from common.errors import Refusal
from curriculum.evaluation import exams
from curriculum.models import Exam
from games.models import RuleSet, save_rule_set
from players import accounts
from players.agents import bundles, versions
from players.models import Player
from tests import helpers
from tests.authored.texts import FILES, LATE_FAULT, LATE_IN_MOVES, game_with
from tests.processes import Home
from tournaments.models import Match, Standing
from tournaments.playground import seating
from tournaments.playground.match import PlaygroundMatch

FIRST_MOVE = """
from games import Agent

class First(Agent):
    def choose(self, position, seconds):
        position.play(position.moves[0]).outcomes
        return position.moves[0]
"""


@pytest.fixture
def token(db):
    return accounts.issue_token(accounts.enrol("designer@example.org", "Designer", "trainer")[0])


def test_the_command_stores_a_file_and_a_small_game_gets_an_exam(command, token, tmp_path):
    assert "Noughts: Three in a row" in command("game", "Noughts", "-i", FILES / "noughts.py", token)
    command("game", "Noughts", "-e", tmp_path / "out.json")
    with pytest.raises(Exception, match="These are the rules of"):
        command("game", "Again", "-i", tmp_path / "out.json", token)
    (tmp_path / "wrong.py").write_text(game_with("self.pits[3] = 1"))
    with pytest.raises(Exception, match="Line 13: an index"):
        command("game", "Wrong", "-i", tmp_path / "wrong.py", token)
    assert not RuleSet.find("Wrong")
    taken = [exams.request_solved(Player.named(name), RuleSet.named("Noughts")) for name in ("Perfect", "Random")]
    helpers.drain()
    perfect, random = (exams.marks_of(Exam.objects.get(pk=exam.pk)).described()["mistakes"] for exam in taken)
    assert perfect == 0 < random


def test_a_files_words_stay_text_on_every_page(client, cast):
    word = "<img src=x onerror=alert(1)>"
    drawing = f"def picture(self, canvas):\n    canvas.text(0, 0, {word!r}, move={word!r})"
    text = f'"""{word}\n\n{word}"""\n' + game_with(moves=f"yield {word!r}\nyield {word + '2'!r}", members=drawing)
    game = save_rule_set("Marked", "python", {"source": text}, cast["creator"])
    RuleSet.objects.filter(pk=game.pk).update(fault=word)
    helpers.run(helpers.plan("Marked", "Random", "MCTS-100", matches=2))
    client.force_login(cast["creator"])
    live = seating.begin(game, cast["creator"].player, [Player.named("Random")])
    for address in (
        "/games/",
        game.get_absolute_url(),
        live.get_absolute_url(),
        Match.objects.last().get_absolute_url(),
    ):
        page = client.get(address).content.decode()
        assert word not in page and "&lt;img src=x" in page, address


@pytest.mark.parametrize("text", [LATE_FAULT, LATE_IN_MOVES])
def test_a_late_fault_voids_a_live_match_and_tells_the_author(client, cast, text):
    game = save_rule_set("Late", "python", {"source": text + "        self.next = self.mover"}, cast["creator"])
    match = PlaygroundMatch.read(seating.begin(game, cast["trainer"].player, [Player.named("Random")], seat=0).pk)
    while match.in_play:
        match.move(match.chooser, match.live.step, "on")
    assert not Match.objects.exists() and not Standing.objects.filter(rated__gt=0).exists()
    client.force_login(cast["trainer"])
    page = client.get(match.live.get_absolute_url()).content.decode()
    assert "This match is void" in page and "The moves that lead to it: on on" in page
    assert match.live.get_absolute_url() not in client.get("/").content.decode()
    client.force_login(cast["creator"])
    assert "a mistake in your game" in client.get("/").content.decode()
    assert match.fault.partition(":")[0] in client.get(game.get_absolute_url()).content.decode()


def test_a_late_fault_stops_its_job_and_rates_nobody(cast):
    game = save_rule_set("Late", "python", {"source": LATE_FAULT}, cast["creator"])
    for name in ("One", "Other"):
        versions.add(name, bundles.from_file("first.py", FIRST_MOVE.encode()), "first.py")
    with pytest.raises(Refusal, match=r"Line 11: `self.count` would become 30") as stopped:
        helpers.run(helpers.plan("Late", "One", "Other", matches=2))
    assert not Match.objects.exists() and not Standing.objects.filter(rated__gt=0).exists()
    game.refresh_from_db()
    assert game.fault == str(stopped.value)


@pytest.mark.slow
def test_a_game_its_ai_and_an_agents_matches_survive_a_backup_and_an_export(empty, tmp_path):
    home, restored, second = empty.copy(tmp_path / "home"), Home(tmp_path / "restored"), empty.copy(tmp_path / "second")
    (tmp_path / "first.py").write_text(FIRST_MOVE)
    for site in (home, second):
        site.run("user", "coach@example.org", "--name", "Coach", "--role", "trainer")
    home.run("game", "Market", "-i", FILES / "market.py", home.run("token", "Coach"))
    home.run("ai", "create", "Ada")
    home.run("ai", "train", "Ada", "Market", "--matches", 300, "--seed", 1)
    home.run("match", "Market", tmp_path / "first.py", "Ada", "Random", "-n", 3, "--seed", 1)
    home.run("player", "Ada", "-e", tmp_path / "ada.zip")
    home.run("backup", tmp_path / "site.zip")
    restored.run("restore", tmp_path / "site.zip")
    second.run("player", "Ada", "-i", tmp_path / "ada.zip", second.run("token", "Coach"))

    stored = "SELECT fingerprint FROM tournaments_match ORDER BY id"
    assert restored.query(stored) == home.query(stored) != []

    def played(site, *players):
        found = site.run("match", "Market", *players, "-n", 12, "--seed", 2, "--json")
        return found["moves"], [each["score"] for each in found["sets"][0]["players"]]

    assert played(home, "Ada", "Random", "Random") == played(second, "Ada", "Random", "Random")
    assert played(home, "first", "Ada", "Random") == played(restored, "first", "Ada", "Random")
    assert second.run("game", "Market", "--json") == restored.run("game", "Market", "--json")
