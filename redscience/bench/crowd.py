"""A site with one of everything that a page can show, and the crowd that fills it."""

from datetime import timedelta
from itertools import cycle, islice

from django.utils import timezone

from common.jobs import runner
from curriculum.evaluation import comparisons, exams
from curriculum.study import lessons
from games.models import RuleSet
from games.outcomes import LOSE, WIN
from players import accounts, directory
from players.agents import bundles, versions
from players.ai.algorithms import checked_settings
from players.models import RANDOM, Account, Player
from players.remote import timing, turns
from redscience.bench import fixtures
from tournaments.contests import lifecycle as contests
from tournaments.contests import students
from tournaments.models import Contest, ContestMatch, Entry, Favoritism, Match, Tournament
from tournaments.playground import seating
from tournaments.report import reports
from tournaments.review import reviewing
from tournaments.running import lifecycle, planning

GAMES = ("Tic-Tac-Toe", "3on15line", "3on5sq", "Connect4")


def contest_with_a_match(owner: Account, student: Account) -> ContestMatch:
    """An agent named Bot, and a contest in which one hand-in has lost a practice match. No agent is run for it."""
    bundle = bundles.from_file("bot.py", b"pass")
    week = timezone.now() + timedelta(days=7)
    versions.add("Bot", bundle, "bot.py", owner)
    contest = Contest(name="Term", owner=owner, game=RuleSet.named(GAMES[0]), deadline=week, takes=Contest.Takes.BOTH)
    contest.move_time = 1
    contest.matches = 2
    contest.opening = 0
    contests.create(contest, [Player.named(RANDOM)])
    contests.set_link(contest, working=True)
    entry = Entry(contest=contest, student=students.join(contest, student), practice=None)
    entry.loads = True
    entry.pinned = versions.store(bundle, "bot.py", uploaded=True)
    entry.save()
    sides = {
        "opponent": contest.references()[0],
        "seat": 0,
        "opponent_seat": 1,
        "outcome": LOSE,
        "opponent_outcome": WIN,
    }
    forfeit = {"forfeit_seat": 0, "cause": "crash", "reason": "It exited, with status 1."}
    return entry.matches.create(final=False, number=0, fingerprint=0, moves=b"", **sides, **forfeit)


class Site:
    """An Admin with one AI, which has learned a lesson, has another pending, and has played one tournament."""

    def __init__(self) -> None:
        self.admin = accounts.enrol("admin@example.org", "Admin", "admin")[0]
        self.game = RuleSet.named(GAMES[0])
        self.random = Player.named(RANDOM)
        self.ai = directory.create_ai("Ada", checked_settings(), self.admin)
        self.rival = directory.create_ai("Bob", checked_settings(), self.admin)
        self.plan = Tournament.named(planning.stock_name(GAMES[1]))
        self._study(Tournament.named(planning.stock_name(GAMES[0])))
        self.tournament = self._run([planning.SetPlan(self.game, [self.ai, self.random], 100)])
        self.exam = exams.request_solved(self.ai, self.game, self.admin)
        self.comparison = comparisons.request(self.game, self.ai, self.random, seed=0, owner=self.admin)
        for measurement in (self.exam, self.comparison):
            runner.finish(measurement.work)
        lessons.add(self.rival, [self.plan], [self.ai])
        self.report = reports.request(self.game.rules, self.admin)
        runner.finish(self.report.work)
        self.reviewed = Match.objects.filter(set__tournament=self.tournament)[0]
        runner.finish(reviewing.request(reviewing.Played.recorded(self.reviewed), self.admin).work)
        self.practice = contest_with_a_match(self.admin, self.admin)
        turns.connect("Afar", self.admin, timing.MOVE_TIME, timing.MOST_AT_ONCE)
        self.live = seating.begin(self.game, self.admin.player, [self.random], self.ai, seat=0)

    def fill(self, players: int, matches: int) -> None:
        """Half of the players are people. Half of the matches are Ada's, against every other AI."""
        for number in range(players // 2):
            accounts.enrol(f"pupil{number}@example.org", f"Pupil-{number}")
        ais = [fixtures.new_ai() for _ in range(players // 2)]
        Player.objects.filter(pk__in=[ai.pk for ai in ais]).update(owner=self.admin)
        each = matches // 2 // len(ais)
        for ai in ais:
            self._run([planning.SetPlan(self.game, [self.ai, ai], each, 2)])
        for ai, other, game in zip(ais, ais[1:] + ais[:1], islice(cycle(GAMES), len(ais)), strict=True):
            latest = self._run([planning.SetPlan(RuleSet.named(game), [ai, other], each)])
            if ai in ais[: len(GAMES)]:
                self._study(latest)
        self.tournament = self._run([planning.SetPlan(self.game, [self.ai, self.random], 10 * each)])

    def pages(self) -> dict[str, str]:
        ai = "/players/Ada"
        game = f"/games/{self.game}"
        pair = Favoritism.objects.get(a__player=self.ai, b__player=self.random)
        curves = "&".join(f"curve=Ada*{self.game}*{score}" for score in ("strength", "accuracy", "rating"))
        return {
            "home": "/",
            "new match": "/play/",
            "playground": self.live.get_absolute_url(),
            "players": "/players/",
            "games": "/games/",
            "tournaments": "/tournaments/?show=all",
            "curriculum": f"{ai}/curriculum/",
            "pending curriculum": "/players/Bob/curriculum/",
            "stats": f"{ai}/stats/",
            "a player's matches": f"{ai}/matches/",
            "favoritism": f"{ai}/favoritism/?standing={pair.a_id}",
            "exam": self.exam.get_absolute_url(),
            "compare": "/compare/",
            "comparison": self.comparison.get_absolute_url(),
            "avatars": f"{ai}/avatar/",
            "profile tab": f"{ai}/profile/",
            "profile": "/profile/?check=Ada&check=Bob",
            "curves": f"/curves/?{curves}",
            "game": f"{game}/",
            "new game": "/new-game/",
            "game editor": "/new-game/python/",
            "game factory": f"/new-game/?copy={self.game}",
            "grid game factory": "/new-game/?copy=Hex11",
            "report": self.report.get_absolute_url(),
            "import a game": "/import-game/",
            "tournament": self.tournament.get_absolute_url(),
            "plan editor": f"/tournaments/{self.plan.pk}/edit/",
            "import matches": "/tournaments/import/",
            "a set's matches": f"/sets/{self.tournament.sets.all()[0].pk}/",
            "head to head": f"/head-to-head/{pair.pk}/",
            "replay": f"{Match.objects.filter(seats__standing=pair.a)[0].get_absolute_url()}?at=2&ai=Ada",
            "review": f"/matches/{self.reviewed.pk}/review/",
            "a bot's options": "/players/Azul-Minimax/options/",
            "new AI": "/new-ai/",
            "one of each": "/one-of-each/",
            "import": "/import/",
            "new agent": "/new-agent/",
            "an agent's versions": "/players/Bot/versions/",
            "connect an agent": "/connect/",
            "a remote agent's connection": "/players/Afar/connection/",
            "contests": "/contests/",
            "new contest": "/contests/new/",
            "contest": self.practice.entry.contest.get_absolute_url(),
            "a hand-in": self.practice.entry.get_absolute_url(),
            "a contest's download": f"{self.practice.entry.contest.get_absolute_url()}download/",
            "a hand-in's mistakes": f"{self.practice.entry.get_absolute_url()}mistakes/",
            "a contest's match": self.practice.get_absolute_url(),
            "lab": "/lab/",
            "a compact player": "/lab/players/Fowl-Tiny/",
            "manual": "/manual/learning/",
            "glossary": "/manual/glossary/",
            "account": "/account/",
            "jobs": "/jobs/",
            "people": "/people/",
            "a person": f"/people/{self.admin.pk}/",
            "storage": "/storage/",
            "delete a tournament": f"/tournaments/{self.tournament.pk}/delete/",
            "delete a game": f"{game}/delete/",
        }

    def _study(self, tournament: Tournament) -> None:
        lessons.add(self.ai, [tournament], seed=0)
        lessons.study(self.ai)
        while runner.run_slice():
            pass
        self.ai.refresh_from_db()

    def _run(self, sets: list[planning.SetPlan]) -> Tournament:
        tournament = planning.create(Tournament.free_name("Cup"), sets, self.admin)
        lifecycle.start(tournament, seed=tournament.pk)
        runner.finish(tournament.work)
        return tournament
