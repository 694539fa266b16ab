"""Learn one part of a lesson, and save what comes of it."""

from collections import defaultdict
from collections.abc import Iterator

from curriculum.evaluation import strength
from curriculum.models import Lesson, Part
from curriculum.study import entries
from players import weights
from players.ai import examples, targets
from players.models import Weights
from players.policies.moves import unpack
from players.policies.review import NOVICE_MOVES, review
from tournaments.models import Match, Seat, Tally
from tournaments.record import standings
from tournaments.record.standings import Key

FIRST_CHECKPOINT = 1_000  # and then each time that the moves studied in a game double
# One teacher's matches are much alike, so past its first moves it learns from them ever more gently.
TAUGHT_PACE = 0.05


class LearnedPart:
    """Making one does the slow work, outside any transaction. It goes on from the AI's draft, if it has one."""

    def __init__(self, lesson: Lesson, part: Part) -> None:
        self.lesson = lesson
        self.part = part
        ai = lesson.ai
        game = part.game
        own = weights.versions(ai).filter(game=game)
        self.before = own.filter(state=Weights.State.DRAFT).first() or own.filter(state=Weights.State.CURRENT).first()
        self.training = training = weights.training(ai, self.before, game)
        taught = lesson.source == Lesson.Source.TAUGHT
        end = training.moves_studied + part.moves
        training.learner.pace = min(max(NOVICE_MOVES / end, TAUGHT_PACE), 1) if taught else lesson.pace
        # Each part of a taught lesson was its last for a time, and a fork must learn it as it was learned then.
        last_part = self.before is None if taught else not lesson.parts.filter(game=game, pk__gt=part.pk).exists()
        self.tallies: list[Tally] = []
        self.marks = b""
        self.checkpoints = []
        matches = list(matches_of(lesson, part))
        for chunk in examples.chunks(game.engine, matches):
            self.tallies.append(tally := Tally(in_play=False, moves_studied=training.moves_studied))
            tally.add_marks(marks := training.study(chunk, lesson.seed))
            self.marks += marks
            ends = last_part and training.moves_studied == end
            if ends or _doublings(training.moves_studied) > _doublings(tally.moves_studied):
                training.calibrate()
                if lesson.checkpoint and (ends or not lesson.coaching_id):
                    self.checkpoints.append(weights.draft(ai, game, weights.for_play(ai, training.arrays())))
        if taught:
            review(training, matches, lesson.seed)
        self.after = weights.draft(ai, game, training.arrays())

    def save(self, state: Weights.State) -> None:
        """Call it in a transaction. The new weights take the place of those in this state."""
        ai, game = self.lesson.ai, self.part.game
        weights.retire(ai.weights.filter(game=game, state=state))
        self.after.state = state
        self.after.save()
        if self.before is None:
            strength.plan(ai, game, None)
        for point in self.checkpoints:
            point.state = Weights.State.PAST
            point.save()
            strength.plan(ai, game, point)
        newest = Match.objects.values_list("played", flat=True).get(pk=self.part.highest_match)
        [standing] = standings.locked([Key(ai.pk, game.pk)]).values()
        standing.last_match = max(newest, standing.last_match or newest)
        standing.add_marks(self.marks)
        standing.save()
        for tally in self.tallies:
            tally.standing = standing
        Tally.objects.bulk_create(tally for tally in self.tallies if tally.predictions)
        Part.objects.filter(pk=self.part.pk).update(done=True)
        weights.prune(ai)


def _doublings(moves_studied: int) -> int:
    return (moves_studied // FIRST_CHECKPOINT).bit_length()


def matches_of(lesson: Lesson, part: Part) -> Iterator[examples.Studied]:
    listed = entries.unpack(part.matches)
    seed = lesson.seed if lesson.searched else None
    for start in range(0, len(listed), entries.PAGE):
        page = listed[start : start + entries.PAGE]
        ids = page["match"].tolist()
        rows = {row[0]: row for row in Match.objects.filter(pk__in=ids).values_list("pk", "moves", "played")}
        contexts = defaultdict(list)
        for pk, context in Seat.objects.filter(match__in=ids).order_by("match", "seat").values_list("match", "context"):
            contexts[pk].append(context)
        for pk, labels in zip(ids, page["labels"].tolist(), strict=True):
            _, moves, played = rows[pk]
            yield targets.studied(part.game.rules, unpack(moves), contexts[pk], labels, int(played.timestamp()), seed)
