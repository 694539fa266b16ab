"""Finding one's finished matches and unsaved games again."""

import pytest

from games import registry
from games.models import save_rule_set
from tests.tournaments.sitting import Sitter
from tournaments.models import Match
from tournaments.report import reports

pytestmark = pytest.mark.django_db


def test_the_home_page_lists_ones_own_finished_matches(cast):
    user, guest = Sitter(cast["creator"]), Sitter()
    for game in ("Achi", "Connect4"):
        user.begin(game=game, seat=1).do("resign")
    guest.begin(opponent="*guest").do("resign")
    user.begin()
    listed = [
        [(str(seat.match.game), seat.outcome_name) for seat in each.client.get("/").context["finished"]]
        for each in (user, guest, Sitter())
    ]
    assert listed == [[("Connect4", "lose"), ("Achi", "lose")], [("Tic-Tac-Toe", "lose")], []]


def test_a_players_page_lists_each_match_once_rated_or_not_and_pages_through_them(client, command):
    command("match", "Achi", "Random", "Random", "-n", 15)
    command("match", "Tic-Tac-Toe", "Random", "MCTS-100", "-n", 25)
    Sitter().begin().do("resign")
    found, query = [], {}
    while query is not None:
        page = client.get("/players/Random/matches/", query).context
        found += [seat.match_id for seat in page["seats"]]
        query = {"before": page["older"]} if page["older"] else None
    assert found == list(Match.objects.order_by("-pk").values_list("pk", flat=True)) and len(found) == 41
    assert f'href="/matches/{found[0]}/"' in client.get("/players/Random/", follow=True).text


def test_a_draft_with_a_report_is_listed_for_its_maker_until_it_is_saved(cast):
    record = {"sides": [4, 3]}
    report = reports.request(registry.read_rules("line", record), cast["creator"])
    maker, other = Sitter(cast["creator"]).client, Sitter(cast["trainer"]).client
    for address in ("/", "/players/Creator/stats/"):
        page = maker.get(address).text
        assert f'href="{report.get_absolute_url()}"' in page and f"?report={report.pk}" in page
        assert "unsaved games" not in other.get(address).text
    save_rule_set("Wide", "line", record, cast["creator"])
    assert "unsaved games" not in maker.get("/").text
