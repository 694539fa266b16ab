"""The Python half of the game interface: all that tournaments, bots, learning and the playground know of a game.

`Rules` is light, for pages and commands that only describe a game. `Game` loads the compiled engine.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

if TYPE_CHECKING:
    import numpy as np

    from games.kernel import Referee, Rollouts
    from games.search import BotParameters, Shortcuts


class Rules(ABC):
    """A rule set: immutable, hashable, and equal to another exactly when they are the same game."""

    family: ClassVar[str]  # its `Family.key`
    players: int
    draw_offers: bool
    practice_opening: int = 6  # in self-play, each match opens with up to this many random moves
    search_share: float = 0.2  # of a coached move's target, see `players.ai.targets`. Stored lessons depend on it
    clock: int = 60  # seconds a turn, in the playground
    # Searches are budgeted by counting work, so that a seed repeats them. A unit is a nanosecond or somewhat less.
    move_work: int = 50  # to list the legal moves and make one
    rollout_moves: int = 100  # in a long random match

    @property
    def rollout_work(self) -> int:
        """The work of a move in a random match, which is less where the family has a `play_out` of its own."""
        return self.move_work

    @property
    @abstractmethod
    def winners(self) -> int:
        """How many players win a typical decided match."""

    @property
    def alert_work(self) -> int:
        """The work of making a move and looking for a `winning_move` after it, which by default tries each."""
        return 40 * self.move_work

    @abstractmethod
    def record(self) -> dict[str, Any]:
        """The rules as JSON, in the form that the family reads back."""

    @abstractmethod
    def summary(self) -> str:
        """The game in a few words."""

    @abstractmethod
    def words(self) -> list[str]:
        """The full rules, in sentences."""

    def why_not_walkable(self) -> str | None:
        """Why all of its positions cannot be visited in turn, to solve it or to prove a player unbeatable."""
        return "the game has chance, or too many positions"

    def why_not_solvable(self) -> str | None:
        """Why Perfect cannot play it. If there is no reason, its `Game` has a `solver`."""
        return "it plays only line games, and small games from Python files"

    def file_text(self) -> str:
        """The program that these rules were written as, if they were."""
        return ""

    def try_out(self) -> None:
        """Before it is saved: refuse it for what only playing can show."""
        return

    def distance(self, other: "Rules") -> float | None:
        """How unlike another game is, or None if what an AI learned there means nothing here."""
        return None


class Variation(NamedTuple):
    """A state with one property changed."""

    place: str  # what was changed; an analysis lists one variation for each place
    words: str
    state: "np.ndarray"


class Reason(NamedTuple):
    """Some features of the position that a move leads to, in a player's words."""

    words: str  # they follow the move: "makes two open threes"
    features: Sequence[int]
    spaces: Sequence[str] = ()  # to mark: each is the `data-space` of an element of the board
    topic: str = ""  # if the words vary with a count: what is the same, to compare two moves by


class Game(ABC):
    """A rule set that is ready to play. Most families get the three handles from `CompiledGame`."""

    rules: Rules
    tables: Any  # pinned: what the family's kernels look things up in
    first_state: "np.ndarray"
    max_legal: int  # the most legal moves in any position
    max_moves: int  # the longest match, chance events included
    feature_count: int
    max_row: int  # the most features written by one call
    portable_features: int = 0  # this many leading features mean the same in any game at a `Rules.distance`
    alert_scratch: int = 0  # the size of `AlertMemory.scratch`
    board_template: str
    solver: str = ""  # the dotted path of a function from this game to the `BotParameters` of Perfect
    change_work: int = 0  # to find the features that a move changes, besides writing them; see `Rules.move_work`

    @property
    def survey_work(self) -> int:
        """The work of finding all of a position's features."""
        return 2 * self.max_row + self.change_work

    @property
    @abstractmethod
    def referee(self) -> "Referee": ...

    @property
    @abstractmethod
    def rollouts(self) -> "Rollouts": ...

    @property
    @abstractmethod
    def shortcuts(self) -> "Shortcuts": ...

    @abstractmethod
    def workspace(self) -> Any:
        """A fresh NamedTuple for which the family implements `games.features.Features`."""

    @abstractmethod
    def move_text(self, move: int) -> str:
        """A move in the notation."""

    @abstractmethod
    def read_move(self, state: "np.ndarray", legal: "np.ndarray", text: str) -> int:
        """The legal move that this text means. Otherwise a `Refusal` says which rule forbids it."""

    @abstractmethod
    def seat_name(self, seat: int) -> str:
        """What the rules call the player in this seat."""

    @abstractmethod
    def board(self, state: "np.ndarray", last_move: int | None, offered: Mapping[int, float | None], pick: str) -> Any:
        """What `board_template` draws.

        `offered` holds the moves that the viewer may make, with an adviser's scores. `pick` is a move's text, or the
        beginning of one for a move that takes several clicks.
        """

    @abstractmethod
    def possible_moves(self) -> Iterable[int]:
        """Every move that a player might make in any position, in a fixed order. It may hold some that never arise."""

    @abstractmethod
    def view(self, state: "np.ndarray") -> dict[str, Any]:
        """What is on the table, as plain JSON data. Its keys are public, and docs/python.md lists them."""

    @abstractmethod
    def observation(self, state: "np.ndarray", seat: int) -> "np.ndarray":
        """The table from a seat's side, as float32 from 0 to 1, in one shape for the whole game."""

    @abstractmethod
    def text(self, state: "np.ndarray") -> str:
        """The table, for a terminal."""

    @abstractmethod
    def drawing(self, state: "np.ndarray") -> str:
        """The table as an SVG document, for a notebook."""

    def identity(self, state: "np.ndarray") -> bytes:
        """The same for two states from which the same things can happen, whatever order of moves led to them."""
        return state.tobytes()

    def scores(self, state: "np.ndarray") -> list[int] | None:
        """Each seat's points, in a game that has them."""
        return None

    def ending(self, state: "np.ndarray", moves: "np.ndarray") -> str | None:
        """Which rule ended a match, in a sentence, given its last state and all of its moves."""
        return None

    def fault(self, state: "np.ndarray") -> str | None:
        """The mistake in the rules that has ended this match, or that its one legal move is about to.

        To compiled code such a match is a draw for all. To everything else it is void: see `games.faults`.
        """
        return None

    def forget_history(self, states: "np.ndarray") -> None:
        """Make states of the same position equal, in a walkable game whose states record the moves so far."""
        return

    def variations(self, state: "np.ndarray", move: int) -> Iterator[Variation]:
        """The state with each of its properties changed in turn, for the sensitivity analysis of a move."""
        return iter(())

    def reasons(self, state: "np.ndarray", move: int, features: Mapping[int, float]) -> Iterator[Reason]:
        """Name groups of the features that a move has, which come with their values. No feature is in two."""
        return iter(())

    def replay(self, record: Mapping[str, Any]) -> dict[str, Any] | None:
        """Check a recorded game that is in the family's own form; None for one that is a list of moves."""
        return None

    def recorded_moves(self, record: Mapping[str, Any]) -> Any:
        """A recorded game's moves as a list of text, chance events included, with whoever starts in the first seat."""
        return record.get("moves")


class Option(NamedTuple):
    """Something that a trainer may set, to make a further bot of a kind: a number in a range, or one of some words."""

    label: str
    default: float | str  # an int makes it a whole number
    hint: str
    low: float = 0
    high: float = 0
    choices: tuple[str, ...] = ()


class BotKind(NamedTuple):
    """A way of playing that needs no lessons. A bot is a kind with options, which are stored as JSON."""

    label: str
    # It gets the options with defaults filled in, and the result is kept. The searches that play any game have none.
    parameters: Callable[[Game, Mapping[str, Any]], "BotParameters"] | None
    unfit: Callable[[Rules], str | None]  # why it cannot play a game, such as "it plays only Chess"; it must be quick
    options: Mapping[str, Option] = {}
    exact: bool = False  # whether the results that it expects are those of best play, rather than estimates
    samples: bool = False  # whether it chooses at random, so that a game that it repeats is still fresh evidence
    caveat: Callable[[Rules, Mapping[str, Any]], str | None] = lambda rules, options: None  # on its play, at a game


class ExactMark(ABC):
    """An agent's exact chance against best play, where its choices depend on the state alone.

    It is surveyed in `parts`, which may be spread over a job's slices. Its adapter answers each question.
    """

    label: str  # of the figure, as a column's heading
    parts: int  # 0 if these rules are too large

    @abstractmethod
    def survey(self, part: int, ask: Callable[[bytes], bytes]) -> bytes:
        """What the agent does in one part of the game. Its answers are not trusted: a bad one raises a `Refusal`."""

    @abstractmethod
    def chance(self, surveys: Sequence[bytes]) -> float:
        """Its chance of winning, over both seats."""

    @abstractmethod
    def chance_against(self, surveys: Sequence[bytes], kind: str | None, options: Mapping[str, Any]) -> float | None:
        """The same against a kind of bot, or against Random for None. None if that bot's play cannot be foreseen."""


class Family(NamedTuple):
    """What a package of games registers."""

    key: str  # stored with each rule set
    read: Callable[[Mapping[str, Any]], Rules]  # refuses a record that cannot work, with the reason
    game: str  # the dotted path of its `Game`, which takes the rules; importing that loads Numba
    picture: Callable[[Any], str]  # a rule set as an SVG document, drawn without the engine
    stock: Mapping[str, Mapping[str, Any]]  # records by name
    bot_kinds: Mapping[str, BotKind] = {}  # by a key that is stored with each bot, and unique among all families
    bots: Mapping[str, tuple[str, Mapping[str, Any]]] = {}  # each stock bot's kind and options, by name
    standard: str = ""  # the stock bot that others are measured against, in the games that it plays
    levels: Mapping[str, str] = {}  # by level of difficulty: its own stock bots, in place of the general searches
    from_text: Callable[[str], dict[str, Any] | None] = lambda text: None  # the record of a file in its own language
    designable: bool = False  # whether the site has a page for making its rule sets
    # Dotted paths. The adapter takes a class or function from an agent's file and the rules in play, if any. For a kind
    # of player that the family knows, it returns a subclass of `Agent`, or refuses the rules; otherwise None.
    adapter: str = ""
    exact_mark: str = ""  # an `ExactMark`, which takes the rules
    parts: Sequence[str] = ()  # dotted paths of its tuples of compiled entries, to build ahead
    features_version: int = 1  # raise it when its features change: AIs then study its games again
