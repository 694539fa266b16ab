"""Moving, the clock, offers, and several people at one table."""

import random
import re

import pytest

from common.errors import Refusal
from games.fowl import layout as fowl
from games.models import RuleSet, save_rule_set
from games.outcomes import DRAW, LOSE, WIN
from players import directory
from players.models import Player
from tests.tournaments.sitting import Sitter, cells, said
from tournaments.models import Favoritism, LiveMatch, LiveSeat, Match, Seat, Standing
from tournaments.playground import budget, quota, seating
from tournaments.playground.match import Stale
from tournaments.record import story

pytestmark = pytest.mark.django_db
ODD_GAMES = {
    "Four-Up": {"board": "stacks", "sides": [2, 2, 3], "players": 4, "locked": ["1,1,2"]},
    "Shuffle": {"board": "stacks", "sides": [4, 3], "reserve": [3, 3], "movement": "adjacent", "pieces_a_turn": 2},
    "Anyone's": {"colours": "chosen", "reserve": [2, 2, 1], "line": 2, "line_outcome": "loses", "movement": "adjacent"},
}


def outcomes():
    return list(Seat.objects.order_by("seat").values_list("outcome", flat=True))


def by_link(cast, game="Tic-Tac-Toe", **fields):
    host = Sitter(cast["trainer"]).begin(game=game, opponent="*link", **fields)
    friend = Sitter(cast["creator"], host.address)
    friend.do("join", seat=friend.look().context["free_seat"].seat)
    return host, friend


@pytest.mark.parametrize("name", ODD_GAMES)
def test_a_users_odd_game_can_be_clicked_to_its_end_and_is_rated(cast, command, name):
    save_rule_set(name, "line", ODD_GAMES[name])
    command("ai", "create", "Ada")
    me, draw = Sitter(cast["creator"]), random.Random(1)
    page = me.begin(game=name, seat="", opponent2="Ada", opponent3="MCTS-100").look()
    while page.context["to_move"]:
        if page.context["selected"]:
            page = me.play(page.context["pick"])
        else:
            page = me.do("select", pick=draw.choice([cell.pick for cell in cells(page) if cell.pick]))
    assert Standing.objects.get(player=cast["creator"].player).rated == 1
    assert b"Your rating, alone" in page.content


def test_each_augmentation_has_its_own_rating_and_its_matches_can_be_studied(cast, command):
    me, ways = Sitter(cast["creator"]), ["alone", "debating", "delegating", "reviewing"]
    for way in ways:
        me.begin(augmentation=way, adviser="MCTS-100").finish()
    stats = command("player", "Creator", "--json")["stats"]
    assert [(each["augmentation"], each["rated"]) for each in stats] == [(way, 1) for way in ways]
    assert Favoritism.objects.filter(a__player=cast["creator"].player).count() == 4
    for tab in ("stats", "favoritism"):
        assert all(way in me.client.get(f"/players/Creator/{tab}/").text for way in ways[1:])
    command("ai", "create", "Ada")
    command("ai", "study", "Ada", "--player", "Creator")
    assert command("player", "Ada", "--json")["moves_studied"] == sum(match.length for match in Match.objects.all())


def test_the_form_suggests_a_ready_made_ai_or_else_the_standard(client, command):
    def opponent():
        client.post("/play/", {"game": "connect4", "seat": 0})
        return LiveSeat.objects.latest("pk").player.name

    assert opponent() == "RAVE-1000"
    command("ai", "create", "Ready-Connect4")
    assert opponent() == "Ready-Connect4"
    Player.objects.filter(name="Ready-Connect4").update(pending=1)
    assert opponent() == "RAVE-1000"


def test_an_ai_with_pending_curriculum_cannot_be_chosen(client, command):
    command("ai", "create", "Ada")
    Player.objects.filter(name="Ada").update(pending=1)
    assert b'<option value="Ada" disabled>Ada (has pending curriculum)' in client.get("/play/").content
    for field in ("opponent", "adviser"):
        assert "pending" in client.post("/play/", {"game": "Achi", field: "Ada"}).context["form"].errors[field][0]
    with pytest.raises(Refusal, match="pending"):
        command("analyze", "Achi", "Ada")


def test_nobody_can_seat_another_users_player(cast):
    me = Sitter(cast["creator"])
    for field in ("person", "opponent"):
        assert field in me.client.post("/play/", {"game": "Achi", field: "Trainer"}).context["form"].errors
    with pytest.raises(Refusal, match="not one of your players"):
        seating.begin(RuleSet.named("Achi"), cast["creator"].player, [cast["trainer"].player])


def test_a_repeated_request_does_not_move_twice_even_after_an_undo():
    me = Sitter().begin(game="Connect4")
    me.play("4")
    assert "already moved on" in said(me.do("move", move="4", step=0))
    assert len(me.moves) == 2
    me.do("undo")
    assert "already moved on" in said(me.do("move", move="4", step=0))
    assert me.moves == []


def test_of_two_requests_at_once_only_the_first_moves():
    me = Sitter().begin()
    first, second = me.table, me.table
    first.move(first.seats[0], 0, "1,1")
    with pytest.raises(Stale):
        second.move(second.seats[0], 0, "3,3")
    assert me.moves[0] == "1,1" and len(me.moves) == 2


def test_an_illegal_move_says_why_and_changes_nothing():
    me = Sitter().begin()
    assert "9,9 is off the board" in said(me.play("9,9"))
    assert "Select a move" in said(me.play(""))
    assert me.moves == []


def test_a_selection_survives_a_reload_and_one_click_plays_it():
    me = Sitter().begin(game="Wild-TTT-6sq3143")
    me.do("one-click")
    me.do("select", pick="2,2=black")
    assert (me.look().context["pick"], me.moves) == ("2,2=black", [])
    me.do("one-click", on="on")
    me.do("select", look="2,2=white")
    assert me.moves == []
    me.do("select", pick="1,1=white")
    assert me.moves[0] == "1,1=white"


@pytest.mark.parametrize(
    ("help_", "tap", "plays"),
    [({}, {}, True), ({}, {"small": "yes"}, False), ({"adviser": "Random"}, {}, False)],
)
def test_one_tap_plays_unless_there_is_an_adviser_or_the_space_is_small(help_, tap, plays):
    me = Sitter().begin(**help_)
    me.do("select", pick="2,2", **tap)
    assert bool(me.moves) == plays


def test_a_page_gets_a_frame_for_each_move_that_it_has_not_seen_and_dwells_on_a_wolf():
    me = Sitter().begin(game="FowlPlay", opponent="MaxScore")
    while "wolf" not in me.moves:
        me.play("draw")
    page = me.client.get(me.address, headers={"HX-Request": "true", "Moves-Seen": "0"})
    frames, history = page.context["frames"], page.context["history"]
    assert [frame.caption.split(": ")[1] for frame in frames] in (history, history[:-1])
    assert {(frame.board.last == "wolf") == (frame.luck == "decisive") for frame in frames} == {True}
    assert "fowl-card wolf" in page.text
    up_to_date = me.client.get(me.address, headers={"HX-Request": "true", "Moves-Seen": str(len(me.moves))})
    assert up_to_date.context["frames"] == []


def test_a_loss_that_raises_a_rating_says_why(cast):
    me, why = Sitter(cast["creator"]), "It rose although you lost"
    assert why not in me.begin().do("resign").text
    Standing.objects.filter(player__name="Random").update(mu=30, sigma=1)
    Standing.objects.filter(player=cast["creator"].player).update(mu=25, sigma=25 / 3)
    page = me.begin().do("resign")
    assert page.context["result"].rating_after > page.context["result"].rating and why in page.text


def test_moves_and_seats_are_called_what_the_board_shows():
    me = Sitter().begin(game="Azul", adviser="Azul-Naive")
    assert re.search(r"Your move: \w+ from factory \d to line \d<", me.look().text)
    assert me.look().context["board"].reword("C:K:F") == "black from the centre to the floor"
    page = me.begin(game="Connect4").play("4")
    assert 'aria-label="4,1, red"' in page.text and "21 red, 21 yellow" in page.text


def test_slow_bots_go_on_in_later_requests(monkeypatch):
    me = Sitter().begin(game="3P-MostWins-3x4", opponent2="Random")
    monkeypatch.setattr(budget, "THINKING_SECONDS", 0)
    assert me.play("1,1").context["thinking"]
    assert (len(me.moves), me.table.live.deadline) == (1, None)
    monkeypatch.undo()
    assert me.look().context["to_move"]
    assert len(me.moves) == 3


def test_a_stranger_can_watch_but_not_act_or_see_impulses(cast):
    host, friend = by_link(cast)
    stranger = Sitter(cast["admin"], host.address)
    assert "mpulses" not in stranger.look().text
    assert [stranger.do(action, move="1,1").status_code for action in ("move", "resign", "undo")] == [403] * 3
    LiveSeat.objects.filter(seat=0).update(context=3)
    LiveSeat.objects.filter(seat=1).update(context=0)
    assert "Subtle, Rare" in host.look().text
    assert "Subtle" not in friend.look().text and "Basic, Common" in friend.look().text
    host.do("resign")
    assert "Subtle, Rare" in friend.look().text


def test_two_people_by_link_move_only_for_themselves_and_are_rated(cast):
    host, friend = by_link(cast)
    assert "not your turn" in said(friend.play("1,1"))
    seen = friend.client.get(f"{host.address}news/").json()["version"]
    for sitter, move in zip([host, friend] * 3, ["1,1", "1,2", "2,1", "2,2", "3,1"], strict=False):
        page = sitter.play(move)
    assert friend.client.get(f"{host.address}news/").json()["version"] > seen
    assert (page.context["headline"], friend.look().context["headline"]) == ("You won", "You lost")
    assert Standing.objects.filter(rated=1).count() == 2


def test_a_repeated_join_takes_one_seat_and_the_match_waits_for_all(cast):
    host, friend = by_link(cast, "3P-Notakto", opponent2="*link")
    friend.do("join", seat=1)
    assert (host.table.live.waiting, host.table.live.deadline) == (True, None)
    assert "already moved on" in said(host.play("1,1"))
    guest, late = Sitter(address=host.address), Sitter(address=host.address)
    guest.do("join", seat=1, augmentation="reviewing", adviser="MCTS-100")
    assert [str(seat.adviser) for seat in host.table.seats] == ["None", "None", "MCTS-100"]
    assert host.look().context["left"] is not None
    assert "Every seat has been taken" in said(late.do("join", seat=2))
    assert "cannot be cancelled" in said(host.do("cancel"))


def test_a_waiting_match_can_be_cancelled():
    host = Sitter().begin(opponent="*link")
    assert "The match was cancelled" in host.do("cancel").text
    assert host.client.get(f"{host.address}news/").json() == {"version": None}
    assert host.look().status_code == 404


def test_personas_share_a_screen_and_are_rated(cast):
    directory.create_persona("Alias", cast["creator"])
    both = Sitter(cast["creator"]).begin(opponent="Alias")
    assert both.play("1,1", "1,2", "2,1", "2,2", "3,1").context["headline"] == "Creator won"
    assert {each.player.name: each.won for each in Standing.objects.filter(rated=1)} == {"Creator": 1, "Alias": 0}


def test_a_rematch_turns_the_seats_and_waits_for_those_at_other_screens(cast):
    host, friend = by_link(cast)
    host.do("resign")
    for _ in range(2):
        again = host.do("rematch").context["live"]
    assert again.waiting and LiveMatch.objects.count() == 2
    assert "Every seat" in said(Sitter(address=again.get_absolute_url()).do("join", seat=0))
    page = friend.do("rematch")
    assert page.context["live"] == again and page.context["to_move"]


def test_a_guest_who_resigns_loses_an_unrated_match_once():
    me = Sitter().begin()
    for _ in range(2):
        page = me.do("resign")
    assert page.context["headline"] == "You resigned"
    assert [(each.player.name, each.won, each.rated) for each in Standing.objects.all()] == [("Random", 1, 0)]


def test_unfinished_matches_are_listed_for_those_in_them(cast):
    host, friend = by_link(cast)
    guest = Sitter().begin(game="Achi")
    Sitter(cast["creator"]).begin().do("resign")
    listed = [
        [(str(live.game), live.their_move) for live in each.client.get("/").context["unfinished"]]
        for each in (host, friend, guest, Sitter())
    ]
    assert listed == [[("Tic-Tac-Toe", True)], [("Tic-Tac-Toe", False)], [("Achi", True)], []]


def test_a_move_a_millisecond_before_the_deadline_counts(fake_clock):
    me = Sitter().begin()
    fake_clock.wait(seconds=60, milliseconds=-1)
    me.play("2,2")
    assert len(me.moves) == 2
    assert (me.table.live.deadline - fake_clock.now).total_seconds() == 60


@pytest.mark.parametrize("who", ["mover", "other"])
def test_a_millisecond_after_it_only_the_mover_loses(cast, fake_clock, who):
    host, friend = by_link(cast, "3P-Notakto", opponent2="Random")
    host.play("1,1")
    mover = friend.table.chooser.seat
    fake_clock.wait(seconds=60, milliseconds=1)
    free = friend.table.position.moves[0]
    page = friend.play(free) if who == "mover" else host.look()
    assert page.context["headline"] == ("You lost on time" if who == "mover" else "You won on time")
    assert outcomes() == [LOSE if seat == mover else WIN for seat in range(3)]
    assert free not in host.moves and Match.objects.get().ending == "time"


def test_when_time_runs_out_the_selection_is_played_or_else_the_adviser_moves(fake_clock):
    alone, advised = Sitter().begin(), Sitter().begin(augmentation="delegating", adviser="MCTS-100")
    alone.do("select", look="3,1")
    fake_clock.wait(days=3)
    assert "had run out" in said(alone.play("1,1"))
    assert alone.moves[0] == "3,1"
    assert advised.look().context["left"] == 60
    assert len(alone.moves) == len(advised.moves) == 2


def test_the_two_pieces_of_a_turn_share_its_time(fake_clock):
    me = Sitter().begin(game="Connect6-19x19")
    fake_clock.wait(seconds=100)
    assert me.play("1,1").context["left"] == 200
    assert me.play("1,2").context["left"] == 300


def test_a_restart_gives_the_mover_a_whole_turn_once(fake_clock):
    me = Sitter().begin()
    fake_clock.wait(hours=2)
    fake_clock.restart_the_server()
    fake_clock.wait(minutes=5)
    assert me.look().context["left"] == 60
    fake_clock.wait(seconds=61)
    assert me.look().context["headline"] == "You lost on time"


def test_walking_away_does_not_spare_a_loss(cast, fake_clock):
    me = Sitter(cast["creator"]).begin()
    fake_clock.wait(seconds=61)
    assert "out of time" in me.client.get("/play/").text
    me.begin()
    assert Standing.objects.get(player=cast["creator"].player).lost == 1


def test_only_a_trainer_stops_the_clock_and_that_unrates_the_match(cast, fake_clock):
    assert "Only a Trainer" in said(Sitter(cast["creator"]).begin().do("stop-clock"))
    me = Sitter(cast["trainer"]).begin()
    me.do("stop-clock")
    fake_clock.wait(days=1)
    assert me.play("1,1").context["left"] is None
    assert me.do("start-clock").context["left"] == 60
    me.finish()
    assert not Standing.objects.filter(rated__gt=0).exists()


def test_an_undo_goes_back_to_ones_last_choice_and_unrates_the_match(cast):
    me = Sitter(cast["creator"]).begin(game="3on5sq", seat=1)
    assert "no move to take back" in said(me.do("undo"))
    before = me.moves
    me.play(me.table.position.moves[0])
    assert me.do("undo").context["to_move"]
    assert me.moves == before
    assert b"unrated, after an undo" in me.finish().content
    assert not Standing.objects.filter(rated__gt=0).exists()


def test_an_undo_needs_the_consent_of_people_at_other_screens(cast):
    host, friend = by_link(cast)
    host.play("1,1")
    host.do("undo")
    host.do("answer", kind="undo", accept="yes")
    assert host.moves == ["1,1"]
    friend.do("answer", kind="undo")
    assert "cannot be repeated" in said(host.do("undo"))
    friend.play("2,2")
    host.do("undo")
    assert "no longer open" in said(friend.do("answer", kind="draw", accept="yes"))
    friend.do("answer", kind="undo", accept="yes")
    assert host.moves == []


def test_a_draw_offer_stands_until_the_other_answers_or_moves(cast):
    host, friend = by_link(cast, "4on7sq")
    assert "own turn" in said(friend.do("offer-draw"))
    host.do("offer-draw")
    host.play("1,1")
    assert "Trainer offers a draw" in friend.look().text
    friend.play("2,2")
    assert "no longer open" in said(friend.do("answer", kind="draw", accept="yes"))
    host.do("offer-draw")
    assert friend.do("answer", kind="draw", accept="yes").context["headline"] == "A draw by agreement"
    assert outcomes() == [DRAW, DRAW]


def test_random_takes_about_half_of_the_draws_and_a_refusal_holds_for_the_turn(monkeypatch):
    assert "no draw offers" in said(Sitter().begin().do("offer-draw"))
    monkeypatch.setattr(seating, "chosen_seed", iter(range(12)).__next__)
    me = Sitter()
    for _ in range(12):
        if "Random declines" in said(me.begin(game="4on7sq").do("offer-draw")):
            assert "cannot be repeated" in said(me.do("offer-draw"))
    assert 3 <= Match.objects.filter(ending="agreed").count() <= 9


@pytest.mark.parametrize(("placed", "taken"), [("black", True), ("white", False)])
def test_another_bot_takes_a_draw_only_when_it_stands_worse(placed, taken):
    fork = dict.fromkeys(["1,1", "2,1", "1,2"], placed)
    save_rule_set("Lopsided", "line", {"draw_offers": True, "placed": fork})
    Sitter().begin(game="Lopsided", opponent="MCTS-1000").do("offer-draw")
    assert Match.objects.exists() == taken


def test_a_story_keeps_chance_with_the_move_that_it_answers():
    moves = [fowl.CHICKEN, fowl.DRAW, fowl.CHICKEN, fowl.DRAW, fowl.WOLF, fowl.HOLD]
    told = story.episodes(RuleSet.named("FowlPlay").engine, moves, [-1, 0, -1, 0, -1, 1])
    assert [*map(str, told)] == ["chicken", "draw → chicken", "draw → wolf", "hold"]
    assert story.in_brief([told[1], told[1], told[3]]) == "draw → chicken ×2 · hold"
    places = [story.Bookmark.near(told, at) for at in (0, 2, 3, 4, 99)]
    assert [(each.at, each.number) for each in places] == [(1, 0), (3, 1), (3, 1), (5, 2), (6, 3)]


def test_a_story_spells_out_dice_and_not_a_deal_of_tiles():
    assert str(story.Episode(0, "roll", 0, 6, [*"61245"])) == "roll → 6, 1, 2, 4, 5"
    assert str(story.Episode(0, "roll", 0, 15, ["3"] * 14)).endswith("3, 3 and 2 more")
    assert str(story.Episode(0, "1:B:2", 0, 6, ["BYRK"] * 5)) == "1:B:2 → a new deal"


def test_guests_at_one_address_may_begin_only_so_many_matches(client, monkeypatch):
    monkeypatch.setattr(quota, "FOR_GUESTS_AT_AN_ADDRESS", 2)
    form = {"game": "Achi", "opponent": "Random"}
    replies = [client.post("/play/", form, REMOTE_ADDR=f"192.0.2.{host}") for host in (1, 1, 1, 2)]
    assert [reply.status_code for reply in replies] == [302, 302, 200, 302]
    assert "have begun 2 matches" in replies[2].text and LiveMatch.objects.count() == 3
