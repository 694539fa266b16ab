"""Running the acceptance plan on this site. Its AIs and tournaments stay, to be played and looked at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, count
from typing import Any, NamedTuple

from common import jobs
from common.names import name_key
from common.progress import Step
from curriculum.models import STRENGTH, Strength
from curriculum.study import coaching, lessons
from curriculum.study.one_of_each import one_of_each
from curriculum.study.progress import study_step
from games.models import RuleSet
from players import directory
from players.ai.algorithms import checked_settings
from players.models import RANDOM, Player
from tournaments.models import Tournament
from tournaments.record.results import crosstable, results
from tournaments.running import lifecycle, planning
from tournaments.running.progress import tournament_step

FIRST_GAME, SEED = "3on5sq", 1
COACHED = {  # matches, by game
    "3on15line": 10_000,
    "Tic-Tac-Toe": 10_000,
    "Connect4": 20_000,
    "4on7sq": 10_000,
    "Qubic-4": 10_000,
    "Tapatan": 10_000,
    "5on15sq": 5_000,
}
QUICK_SHARE = 50  # a quick run coaches for this many times fewer matches

Finish = Callable[[jobs.Work, Callable[[], Step | None]], None]


class Cohort(NamedTuple):
    """An AI for each algorithm, what they studied, and their benchmark against Random and each other."""

    ais: list[Player]
    curriculum: Tournament
    benchmark: Tournament


class Measured(NamedTuple):
    """One AI's results against Random and against the game's standard bot, as `results` gives a player's."""

    ai: Player
    game: RuleSet
    standard: Player
    against_random: dict[str, Any]
    against_standard: dict[str, Any]


@dataclass
class Run:
    quick: bool
    finish: Finish
    prefix: str = ""
    cohorts: list[Cohort] = field(default_factory=list)
    coached: list[Measured] = field(default_factory=list)
    forks: list[Measured] = field(default_factory=list)  # of the best: after all learning, and before any

    @property
    def matches(self) -> int:
        return 20 if self.quick else 400

    @property
    def best(self) -> Measured:
        return max(self.coached, key=lambda each: (each.against_standard["score"], each.against_random["score"]))

    def carry_out(self) -> None:
        taken = Player.objects.filter(key__startswith="trial").values_list("key", flat=True)
        stems = {key.partition("-")[0] for key in taken}
        self.prefix = next(f"Trial{n}" for n in count(1) if name_key(f"Trial{n}") not in stems)
        game = RuleSet.named(FIRST_GAME)
        self._raise_cohort("A", game, Tournament.named(planning.stock_name(FIRST_GAME)))
        ranked = [name for name in crosstable(results(self.cohorts[0].benchmark)) if name != RANDOM]
        pairs = combinations(map(Player.named, ranked[:3]), 2)
        among_the_best = [
            planning.SetPlan(game, pair, 60 if self.quick else 500, game.rules.practice_opening) for pair in pairs
        ]
        self._raise_cohort(
            "B", game, planning.create(Tournament.free_name(f"{self.prefix} best three"), among_the_best)
        )
        for name, matches in COACHED.items():
            ai = directory.create_ai(f"{self.prefix}-{name}", checked_settings())
            game = RuleSet.named(name)
            coaching.begin(ai, game, matches // QUICK_SHARE if self.quick else matches, SEED)
            self.coached.append(self._measured(ai, game))
        for name, kept in (("fork-after", None), ("fork-before", 0)):
            self.forks.append(self._measured(lessons.fork(self.best.ai, f"{self.prefix}-{name}", kept), self.best.game))
        self._measure([*(ai for cohort in self.cohorts for ai in cohort.ais), *(each.ai for each in self.coached)])

    def _raise_cohort(self, letter: str, game: RuleSet, curriculum: Tournament) -> None:
        ais, benchmark = one_of_each(f"{self.prefix}-{letter}", game, curriculum, None, SEED)
        self._play(benchmark)
        self.cohorts.append(Cohort(ais, curriculum, benchmark))

    def _measured(self, ai: Player, game: RuleSet) -> Measured:
        lessons.study(ai)
        self.finish(directory.study_work(ai), lambda: study_step(ai))
        standard = directory.standard(game)
        sets = [planning.SetPlan(game, [ai, other], self.matches) for other in (Player.named(RANDOM), standard)]
        tournament = planning.create(Tournament.free_name(f"{ai} at {game}"), sets)
        lifecycle.start(tournament, SEED)
        self._play(tournament)
        if proof := ai.proofs.first():
            self.finish(proof.work, lambda: Step(f"Verifying {ai}"))
        return Measured(ai, game, standard, *(each["players"][0] for each in results(tournament)["sets"]))

    def _play(self, tournament: Tournament) -> None:
        self.finish(tournament.work, lambda: tournament_step(tournament))
        tournament.refresh_from_db()

    def _measure(self, ais: Sequence[Player]) -> None:
        """Measure Strength. A quick run leaves the slow series, against the standard bots, to idle workers."""
        points = Strength.objects.filter(ai__in=ais, measured=False)
        waiting = list((points.filter(opponent__name=RANDOM) if self.quick else points).values_list("pk", flat=True))
        for done, pk in enumerate(waiting):
            step = Step("Measuring Strength", done, len(waiting), "points")
            self.finish(jobs.Work(STRENGTH, pk), lambda step=step: step)  # type: ignore[misc]
