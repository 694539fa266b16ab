import csv
import io
import shlex
from collections import Counter

import pytest
from django.utils.html import escape

import games
from common.errors import Refusal
from games.position import Position
from players.models import Player
from tests.helpers import plan, run
from tournaments.models import Favoritism, Match
from tournaments.record import sheets
from tournaments.record.results import crosstable, results
from tournaments.running import planning, round_robins

AWKWARD = ["=1+2", "<img/src=x>", '"a",b/c?d#e%2F', "@Ада"]


def read(path):
    return list(csv.DictReader(io.StringIO(path.read_text())))


def test_stats_favoritism_and_moves_as_csv(command, tmp_path):
    command("ai", "create", "Ada")
    command("ai", "study", "Ada", "--tournament", "Random 3on15line 500")
    found = results(run(plan("Tic-Tac-Toe", "Ada", "Random", matches=30)))
    command("player", "Ada", "-s", tmp_path / "stats.csv")
    command("player", "Ada", "-f", tmp_path / "favoritism.csv")
    command("moves", "tic-tac-toe", tmp_path / "moves.csv")
    stats, [pair], moves = (read(tmp_path / f"{name}.csv") for name in ("stats", "favoritism", "moves"))
    assert (stats[1]["game"], int(stats[1]["won"])) == ("Tic-Tac-Toe", found["sets"][0]["players"][0]["wins"])
    assert (pair["opponent"], pair["matches"]) == ("Random", "30")
    assert float(pair["preference"]) == pytest.approx(float(pair["draw_boost"]) + 2 * float(pair["win_boost"]))
    assert len(moves) == found["moves"]
    assert {(row["player"], bool(row["predicted"])) for row in moves} == {("Ada", True), ("Random", False)}
    position = Position.start(Match.objects.last().game.engine)
    for row in (row for row in moves if row["match"] == moves[-1]["match"]):
        position = position.play(row["move"])
    assert position.outcomes[int(moves[-1]["seat"]) - 1] == moves[-1]["outcome"]


@pytest.mark.parametrize("name", AWKWARD)
def test_names_that_look_like_markup_or_formulae_stay_text(command, client, cast, name):
    command("ai", "create", name)
    ai, cup = Player.named(name), run(plan("Achi", name, "Random", matches=2, name=f"<b>{name}</b>"))
    client.force_login(cast["admin"])
    own, pair = ai.get_absolute_url(), Favoritism.objects.get(a__player=ai)
    pages = [f"{own}{tab}/" for tab in ("curriculum", "stats", "favoritism", "avatar")]
    pages += ["/", "/players/?show=all", "/games/Achi/", "/curves/", "/profile/", cup.get_absolute_url()]
    for address in [*pages, f"/head-to-head/{pair.pk}/", Match.objects.first().get_absolute_url()]:
        text = client.get(address).content.decode()
        assert escape(name) in text and "<img/src" not in text and f"<b>{name}" not in text, address
    standings = client.get("/games/Achi/standings.csv").getvalue().decode()
    assert (f"'{name}" if name[0] in "=@" else name) in [
        row["player"] for row in csv.DictReader(io.StringIO(standings))
    ]
    assert "/" not in client.get(f"{own}stats.csv")["Content-Disposition"]


def test_a_crosstable_worked_by_hand():
    def two(a, b, wins, draws, losses):
        players = [
            {"name": a, "wins": wins, "draws": draws, "losses": losses},
            {"name": b, "wins": losses, "draws": draws, "losses": wins},
        ]
        return {"matches": wins + draws + losses, "rated": a != b, "players": players}

    sets = [two("A", "B", 1, 2, 7), two("B", "C", 5, 0, 5), two("A", "B", 1, 0, 0), two("C", "C", 9, 0, 1)]
    assert list(crosstable({"sets": sets}).items()) == [
        ("B", {"A": (8, 11), "C": (5, 10), "": (13, 21)}),
        ("C", {"B": (5, 10), "": (5, 10)}),
        ("A", {"B": (3, 11), "": (3, 11)}),
    ]


@pytest.mark.parametrize(
    ("boost", "others", "kind"), [(0.8, "Bob Random", "social"), (0.6, "Bob Random", "other"), (0.8, "Bob", "other")]
)
def test_a_social_tournament_needs_random_and_a_notable_boost(command, cast, boost, others, kind):
    for name in ("Ada", "Bob"):
        command("ai", "create", name)
    run(plan("Achi", "Ada", "Bob", matches=1))
    pair = Favoritism.objects.get(a__player__name="Ada")
    Favoritism.objects.update(history=[[[0, boost, 0]]])
    assert round_robins.create_social(pair.a, [*map(Player.named, others.split())], cast["owner"]).type == kind


def test_lists_of_matches_page_through_every_match_once(command, client):
    command("ai", "create", "Ada")
    command("ai", "create", "Bob")
    cup = run(plan("Achi", "Ada", "Random", matches=45))
    run(plan("Achi", "Ada", "Bob", matches=5))
    run(plan("Achi", "Bob", "Random", matches=9))
    pair = Favoritism.objects.get(a__player__name="Ada", b__player__name="Random")
    for address in (f"/sets/{cup.sets.get().pk}/", f"/head-to-head/{pair.pk}/"):
        pages = [client.get(address).context]
        while pages[-1]["older"]:
            pages.append(client.get(address, {"before": pages[-1]["older"]}).context)
        assert [match for page in pages for match in page["matches"]] == list(cup.sets.get().matches.order_by("-pk"))


def test_a_tournaments_matches_and_moves_as_csv(command, client, cast, tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "_PAGE", 4)
    command("ai", "create", "=1+2")
    run(plan("Achi", "Random", "Random", matches=3))
    names = planning.Names()
    sets = [names.set_plan("Achi", ["=1+2", "Random"], 10), names.set_plan("3P-Notakto", ["Random"] * 3, 3)]
    cup = run(planning.create("Final", sets), seed=987654321)
    shown = command("results", "Final", "--matches", tmp_path / "matches.csv", "--json")
    rows = read(tmp_path / "matches.csv")
    assert [row["set"] for row in rows] == ["1"] * 10 + ["2"] * 3
    assert [row["player_1"] for row in rows].count("'=1+2") == 5
    for row in rows:
        position = games.start(row["game"])
        for move in shlex.split(row["moves"]):
            position = position.play(move)
        assert [row[f"outcome_{seat}"] for seat in (1, 2, 3)] == [*position.outcomes, ""][:3]

    command("moves", "Achi", tmp_path / "moves.csv", "--tournament", "final")
    moves = read(tmp_path / "moves.csv")
    assert Counter(row["match"] for row in moves) == {row["match"]: int(row["length"]) for row in rows[:10]}
    with pytest.raises(Refusal, match="Final has no matches of Connect4"):
        command("moves", "Connect4", tmp_path / "moves.csv", "--tournament", "Final")

    client.force_login(cast["trainer"])
    page, downloads = client.get(cup.get_absolute_url()).content.decode(), {}
    for sheet in ("matches", "moves"):
        address = f"{cup.get_absolute_url()}{sheet}.csv"
        assert address in page
        downloads[sheet] = client.get(address).getvalue()
    assert downloads["matches"] == (tmp_path / "matches.csv").read_bytes()
    assert downloads["moves"].startswith((tmp_path / "moves.csv").read_bytes())
    assert downloads["moves"].count(b"\n") == 1 + shown["moves"]
    seeds = [cup.seed, *Match.objects.filter(set__tournament=cup).values_list("seed", flat=True)]
    assert not any(str(seed).encode() in data for seed in seeds for data in downloads.values())
