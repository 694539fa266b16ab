"""The game report, and a Creator's unrated matches. Tests give a report two seconds of work instead of sixty."""

import json
import math
from dataclasses import asdict

import pytest

from common.errors import Refusal
from common.models import Job
from curriculum.storage import removal
from games import registry
from games.grid import stock as grid_stock
from games.models import RuleSet, save_rule_set
from players import accounts
from players.policies.searches import solving
from tests.grid.mixes import game_of
from tests.helpers import drain
from tournaments.models import Match, Standing, Tournament
from tournaments.report import findings, reports, stock, words
from tournaments.report.measuring import WORK_A_SECOND, Measurement
from tournaments.report.models import Report
from tournaments.report.probes import FAIRNESS, Probe


def measured(game, seconds):
    measurement = Measurement(0, seconds * WORK_A_SECOND)
    measurement.advance(game, math.inf)
    return findings.Findings(measurement)


def test_tic_tac_toe_is_a_draw_and_shallow(command):
    found = command("game", "tic-tac-toe", "--report", "--json")
    assert (found["solved"], found["first_seat"], found["moves_a_match"], found["choices"]) == ("draw", 0.5, 9, 5)
    assert found["draws"] > 0.95 and any(each.startswith("It is shallow") for each in found["words"])
    assert found["intervals"]["depth"][0] < stock.figures()["Tic-Tac-Toe"]["depth"] < found["intervals"]["depth"][1]
    assert command("game", "Tic-Tac-Toe", "--report").splitlines()[1:] == found["words"]
    assert not Match.objects.exists() and not Job.objects.filter(kind="report").exists()


@pytest.mark.parametrize("name", ["Connect4", "Reversi"])
def test_thinking_keeps_paying_at_deeper_games(name):
    found = measured(game := registry.stock_game(name), 2)
    assert any(each.startswith("Thinking keeps paying") for each in words.sentences(found, game))
    assert found.solved is None and (name == "Reversi" or found.depth.low > stock.figures()["Tic-Tac-Toe"]["depth"])


@pytest.mark.parametrize("record", [{"sides": [5, 5], "goal": "line", "line": 3}, grid_stock.hex_game(4, 4)])
def test_the_swap_rule_lessens_the_first_seats_advantage(record):
    plain, swapped = (measured(game_of(record | {"swap": swap}), 1.5) for swap in (False, True))
    assert "It favours the first seat" in " ".join(words.sentences(plain, game_of(record)))
    assert swapped.scores[0].high < plain.scores[0].low


def test_3on5sq_is_won_by_the_first_seat_and_best_opened_in_the_middle():
    found = measured(game := registry.stock_game("3on5sq"), 1)
    assert found.scores[0].low > 0.7 and solving.can_force_a_win(game, 0, 2 * WORK_A_SECOND)
    ranked = [game.move_text(move) for move, _ in found.first_moves()]
    assert ranked.index("3,3") < ranked.index("1,1") and findings.differ(found.openings.outcomes)


@pytest.mark.parametrize("name", ["FowlPlay", "Azul", "3P-Notakto", "Connect6-19x19"])
def test_every_family_has_a_report_and_cutting_it_into_slices_changes_nothing(name):
    game, cut = registry.stock_game(name), Measurement(0, 0.3 * WORK_A_SECOND)
    while cut.step():
        cut.advance(game, 0)
        cut = Measurement.restored(json.loads(json.dumps(asdict(cut))))
    whole = measured(game, 0.3)
    assert cut == whole.measured and whole.solved is None
    assert len(words.sentences(whole, game)) >= 4


def test_a_slow_game_keeps_to_its_budget_and_says_what_it_could_not_measure():
    record = {"sides": [8, 8, 8], "line": 8, "movement": "linear-or-knight", "reserve": [60, 60]}
    found = measured(game := registry.load(registry.read_rules("line", record)), 0.5)
    assert sum(each.work for each in found.measured.probes) < 0.5 * WORK_A_SECOND
    assert "too slow to search" in " ".join(words.sentences(found, game))


@pytest.mark.parametrize(
    ("record", "can_win"),
    [  # Hex is a win for the first player, and so with the swap rule for the second; 4×4 Reversi for the second
        (grid_stock.hex_game(3, 3), [True, False]),
        (grid_stock.hex_game(3, 3) | {"swap": True}, [False, True]),
        (grid_stock.reversi(4, 4), [False, True]),
        ({"sides": [3, 3], "goal": "line", "line": 3}, [False, False]),
        (grid_stock.hex_game(7, 7), [None, None]),
    ],
)
def test_the_solver_finds_known_results_or_gives_up(record, can_win):
    assert [solving.can_force_a_win(game_of(record), seat, 10**8) for seat in range(2)] == can_win


def test_equal_first_moves_are_not_said_to_differ_however_many_there_are():
    noisy = [[6, 0, 6]] * 100 + [[4, 0, 8], [8, 0, 4]] * 100 + [[0, 0, 12], [12, 0, 0]]
    assert not findings.differ(noisy) and not findings.differ([[0, 0, 50]] * 9)
    assert findings.differ([[30, 0, 70], [60, 0, 40]])


def test_a_batch_never_passes_the_most_matches():
    probe = Probe(FAIRNESS, 1, 1, 1e9, 10, [[0, 0, 0]] * 2, matches=8, work=8)
    probe.deal(1e9)
    assert probe.waiting == [[8, None], [9, None]]


def test_a_creator_asks_on_a_games_page_watches_it_and_reads_it(client, cast, settings):
    settings.REPORT_SECONDS = 1
    client.force_login(cast["creator"])
    address = client.post("/games/Clobber/report/").url
    assert "Playing at random" in client.get(address).text and "progress" in client.get(f"{address}progress/").text
    Job.objects.update(failure="The disk was full.")
    assert "It stopped. The disk was full." in client.get(address).text
    client.post(address)
    drain()
    assert client.get(f"{address}progress/").headers["HX-Refresh"] == "true"
    page = client.get(address).text
    assert all(part in page for part in ("In short", "Fairness", "Depth", "Openings", "Length and choice", "Hex7"))
    assert page.count('class="score"') == 15  # each of black's pieces shows its best move
    assert client.get(f"{address}tallies.csv").getvalue().count(b"openings,") == 49
    assert client.post("/games/Clobber/report/").url == address and not Job.objects.exists()
    token = {"Authorization": f"Bearer {accounts.issue_token(cast['creator'])}"}
    found = client.get("/api/v1/games/Clobber/report/", headers=token).json()
    assert found["finished"] and found["words"][0] in page.replace("&#x27;", "'")


def test_an_account_has_few_reports_under_way_and_keeps_few_on_drafts(cast, monkeypatch):
    monkeypatch.setattr(reports, "DRAFTS_KEPT", 2)

    def ask(clock):
        return reports.request(registry.read_rules("line", {"clock": clock}), cast["creator"])

    on_stock = ask(60)
    first, *_ = map(ask, (10, 11))
    with pytest.raises(Refusal, match="3 reports under way"):
        ask(12)
    Job.objects.all().delete()
    ask(12)
    assert Report.objects.count() == 3 and not Report.objects.filter(pk=first.pk).exists()
    assert Report.objects.filter(pk=on_stock.pk).exists()


def test_a_creator_has_bots_play_their_own_game_unrated_and_can_still_delete_it(client, cast):
    game = save_rule_set("Mine", "grid", grid_stock.hex_game(3, 3), cast["creator"])
    client.force_login(cast["creator"])
    assert "Have bots play it" in client.get("/games/Mine/").text
    assert "for 2 players" in client.post("/games/Mine/bots-play/", {"bot": ["Random"]}).text
    assert client.post("/games/Hex7/bots-play/", {"bot": ["Random", "MCTS-100"]}).status_code == 403
    for _ in range(2):
        address = client.post("/games/Mine/bots-play/", {"bot": ["Random", "MCTS-100"]}).url
    drain()
    assert [*Tournament.objects.filter(type="unrated").order_by("pk").values_list("state", flat=True)] == [
        "aborted",
        "finished",
    ]
    assert "24 matches" in client.get(address).text and Match.objects.filter(game=game).count() == 24
    assert [*Standing.objects.filter(game=game).values_list("rated", flat=True)] == [0, 0]
    assert removal.delete_game(game) and not (RuleSet.find("Mine") or Tournament.objects.filter(type="unrated"))


def test_a_game_that_was_still_gaining_is_never_called_the_shallower(monkeypatch):
    depths = {"Small": (300, True), "Slow": (500, False), "Deep": (5_000, False)}
    figures = {name: {"depth": depth, "levels_off": levels_off} for name, (depth, levels_off) in depths.items()}
    monkeypatch.setattr(stock, "figures", lambda: figures)

    def depth_of(game, seconds):
        return next(each for each in words.sentences(measured(game, seconds), game) if each.startswith("Its depth"))

    gaining = depth_of(game_of(grid_stock.hex_game(5, 5)), 1)
    assert "is at least" in gaining and gaining.endswith("Elo, above Small's 300.")
    shallow = depth_of(registry.stock_game("Tic-Tac-Toe"), 2)
    assert shallow.endswith("Elo, above Small's 300 and below Deep's 5,000.")


def test_an_unfair_drafts_report_says_what_to_try_and_is_set_beside_the_last(client, cast, settings):
    settings.REPORT_SECONDS = 1
    client.force_login(cast["creator"])

    def page(**changes):
        report = reports.request(game_of(grid_stock.hex_game(4, 4) | changes).rules, cast["creator"])
        drain()
        return client.get(report.get_absolute_url())

    plain = page()
    assert "Tick Swap rule" in plain.text and "last draft" not in plain.text
    swapped = page(swap=True)
    assert "Tick Swap rule" not in swapped.text and "New in these rules: Instead of answering" in swapped.text
    assert swapped.context["drafts"] == [each.context["found"].row() for each in (swapped, plain)]
