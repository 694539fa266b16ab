"""Compile the engine ahead of its first use, on all cores: `python -m players.precompile [GROUP…]`.

Every entry belongs to a group. One process builds a whole group, since its entries share kernels, and a process
translates a kernel only once.
"""

import contextlib
import gc
import multiprocessing
import os
import pkgutil
import signal
import sys
import tempfile
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from common.compiled import Entry, cache
from common.progress import Step
from games import features, kernel, playouts, registry, stepping
from players.ai import rows, scorer, targets
from players.ai.learners import linear_pass, network_pass
from players.policies import ai_choosers, bots, loop, verifying
from players.policies.searches import forcing, glance, mcts, rave, solving

MOST_PROCESSES = 4


class Group(NamedTuple):
    key: str
    words: str  # they follow "Preparing"
    entries: Sequence[Entry]

    def missing(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.is_compiled()]

    def step(self) -> Step:
        total = len(self.entries)
        return Step(f"Preparing {self.words}", total - len(self.missing()), total, "parts")


FOR_EVERY_GAME = {
    group.key: group
    for group in (
        Group(
            "matches",
            "to play matches and learn from them",
            [
                stepping.STEP,
                loop.play_turns,
                rows.fill_states,
                rows.fill_rows,
                scorer.judge_rows,
                scorer.PART,
                linear_pass.PART,
                ai_choosers.PLAIN,
                loop.choose_once,
                playouts.play_outs,
                kernel.draw_event,
                kernel.fill_chances,
                kernel.legal_length,
                features.visit_move,
                glance.look_ahead,
            ],
        ),
        Group("bots", "the built-in bots", [bots.PART, mcts.PART, rave.PART]),
        Group(
            "lookahead",
            "neural networks and looking ahead",
            [ai_choosers.SEARCHING, network_pass.PART, targets.draw_labels],
        ),
        Group("proofs", "to solve positions", [verifying.walk_through, solving.prove, forcing.force]),
    )
}
_FIRST = ("line", "matches", "bots", "lookahead", "proofs", "grid")  # the README's commands need only the first two
KEYS = [*_FIRST, *(key for key in (*FOR_EVERY_GAME, *registry.FAMILIES) if key not in _FIRST)]


def group_named(key: str) -> Group:
    """A family's group is imported only when it is asked for."""
    if key in FOR_EVERY_GAME:
        return FOR_EVERY_GAME[key]
    family = registry.FAMILIES[key]
    example, *others = family.stock
    words = f"games like {example}" if others else example
    return Group(key, words, [entry for path in family.parts for entry in pkgutil.resolve_name(path)])


def group_of(entry: Entry) -> Group | None:
    """None for the few entries that only a lab or a command uses."""
    return next((group for group in map(group_named, KEYS) if entry in group.entries), None)


def groups_for(*families: str) -> list[Group]:
    """All that any pairing of players needs at these families' games."""
    return [group_named(key) for key in KEYS if key in families or key in FOR_EVERY_GAME]


def precompile(*families: str) -> None:
    """Load all that these families play with into this process, compiling what is not in the cache."""
    for group in groups_for(*families):
        for entry in group.entries:
            entry.load()


def can_save() -> bool:
    try:
        cache.FOLDER.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache.FOLDER).close()
    except OSError:
        return False
    return True


def build(keys: Sequence[str] = KEYS) -> None:
    """Fill the cache with these groups, in order. Processes that do so at once share the groups between them."""
    gc.set_threshold(200_000)  # Numba makes so many objects that looking for garbage is a tenth of compiling
    for wait in (False, True):  # the second round sees to those that another process had claimed
        for group in map(group_named, keys):
            if group.missing():
                with _claiming(group, wait) as claimed:
                    for entry in group.missing() if claimed else ():
                        entry.load()


def process_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_PROCESSES)


@contextlib.contextmanager
def _claiming(group: Group, wait: bool) -> Iterator[bool]:
    from filelock import FileLock, Timeout  # slow to load, and only compiling needs it

    with contextlib.ExitStack() as held:
        try:
            held.enter_context(FileLock(cache.FOLDER / "locks" / f"group-{group.key}", blocking=wait))
        except Timeout:
            claimed = False
        else:
            claimed = True
        yield claimed


def main(keys: Sequence[str]) -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback
    if not any(group_named(key).missing() for key in keys):
        return
    if not can_save():
        print(f"Nothing is compiled ahead, since {cache.FOLDER} cannot be written to.", file=sys.stderr)
        return
    forking = multiprocessing.get_context("fork")  # the children start with all that has been imported
    helpers = [forking.Process(target=build, args=[keys], daemon=True) for _ in range(process_count() - 1)]
    for helper in helpers:
        helper.start()
    build(keys)
    for helper in helpers:
        helper.join()


if __name__ == "__main__":
    main(sys.argv[1:] or KEYS)
