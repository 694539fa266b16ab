"""Players that people write themselves. Loading one runs its code, so only the command line may."""

import contextlib
import numbers
import runpy
import sys
import traceback
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from common.errors import Refusal
from common.files import opened
from common.names import printable, quoted, unknown
from games.fowl.own_modules import OwnModules
from games.fowl.rules import STANDARD, FowlRules

if TYPE_CHECKING:
    import numpy as np

    from games.fowl.strategies import Strategy


class FowlPlayPlayer(ABC):
    """Subclass this and write `will_draw`. The attributes hold the rules in force by the time that it is called."""

    goal: int = STANDARD.goal
    chickens: int = STANDARD.chickens
    wolves: int = STANDARD.wolves

    @abstractmethod
    def will_draw(self, i: int, j: int, k: int, w: int, c: int) -> bool | float:
        """True to draw and False to hold; or, to play at random, the chance of drawing.

        `i` is your score, `j` the opponent's and `k` the turn total. `w` wolves and `c` chickens have been drawn since
        the shuffle, this turn's included. You are asked only when there is a choice, and in no particular order, so the
        answer must depend on these five numbers alone.
        """


def names_a_file(name: str) -> bool:
    return name.lower().endswith(".py") or name.rpartition(":")[0].lower().endswith(".py")


def own_strategy(rules: FowlRules, name: str) -> "Strategy":
    """Load a strategy from FILE.py:Class."""
    if name.lower().endswith(".py"):
        raise Refusal(f"Name the class as well, as in {quoted(name + ':MyPlayer')}.")
    path, _, class_name = name.rpartition(":")
    opened(path).close()
    modules = OwnModules(Path(path).resolve())
    with modules.first():
        player = _load(path, class_name)
    with _blaming(path):
        player.goal = rules.goal
        player.chickens = rules.chickens
        player.wolves = rules.wolves

    def strategy(situations: "np.ndarray") -> "np.ndarray":
        with modules.first(), _blaming(path):
            answers = list(map(player.will_draw, *situations.tolist()))
        return checked_chances(class_name, situations, answers)

    return strategy


def checked_chances(class_name: str, situations: "np.ndarray", answers: list[Any]) -> "np.ndarray":
    """What `will_draw` returned for each situation, as chances of drawing."""
    import numpy as np

    kinds: Any = numbers.Real, np.bool_
    if all(issubclass(kind, kinds) for kind in set(map(type, answers))):
        with contextlib.suppress(OverflowError):
            chances = np.array(answers, float)
            if ((chances >= 0) & (chances <= 1)).all():
                return chances
    at = next(n for n, answer in enumerate(answers) if not (isinstance(answer, kinds) and 0 <= answer <= 1))
    raise Refusal(
        f"{class_name}.will_draw{tuple(situations[:, at].tolist())} returned {quoted(repr(answers[at]))}. "
        "It must return True, False or a chance from 0 to 1."
    )


def _load(path: str, class_name: str) -> FowlPlayPlayer:
    with _blaming(path):
        names = runpy.run_path(path, run_name="fowl_play_player")
    if class_name not in names:
        raise unknown("class", class_name, [name for name, each in names.items() if isinstance(each, type)])
    found = names[class_name]
    if not (isinstance(found, type) and issubclass(found, FowlPlayPlayer)):
        raise Refusal(f"{class_name} must be a subclass of games.FowlPlayPlayer.")
    with _blaming(path):
        return found()


@contextlib.contextmanager
def _blaming(path: str) -> Iterator[None]:
    """Run a user's code. What it prints goes to standard error, to keep out of a command's JSON."""
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
        place = f" at line {lines[-1]}" if lines else ""
        raise Refusal(f"{quoted(path)} failed{place}: {type(error).__name__}: {printable(str(error))}") from None
