"""Inside an agent's process: load its Python file, and speak the protocol for it."""

import base64
import gc
import inspect
import json
import linecache
import os
import pkgutil
import random
import site
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import numpy.random

import games
from common.errors import Refusal
from common.names import printable, unknown
from games import Agent, faults, kernel, registry
from games.agent import EpisodeAgent
from games.position import Position
from players.agents.imports import Imports, Withheld
from players.agents.limits import MEMORY_BYTES
from players.agents.outlines import source_of
from players.policies.forfeits import ILLEGAL

_LONGEST_DETAIL = 300


def load_engine(start: Position) -> None:
    """Compile every kernel that a position calls, or load it from disk, so that no move is charged for that."""
    start.rollouts(1, 0)
    start.game.observation(start.state, 0)
    kernel.fill_chances(start.game.referee, start.state, start.legal[:0], np.zeros(0))


class PythonAgent:
    """It is made in the launcher, for any agent at one game. Each process that is forked from that loads one."""

    def __init__(self, game: dict[str, Any] | None, is_entry: bool) -> None:
        self.is_entry = is_entry
        self.folder = Path.cwd()
        self.class_name = ""
        self.agent: Agent
        self.adapters = [pkgutil.resolve_name(each.adapter) for each in registry.FAMILIES.values() if each.adapter]
        self.start = games.start(game) if game else None
        if self.start:
            load_engine(self.start)
        faults.tolerate()
        site.setquit()  # Python was started without `site`, which defines exit()

    def serve(self) -> None:
        """The protocol moves to descriptors of its own, so that whatever the agent prints goes to its log."""
        requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        handlers = {"load": self._load, "start": self._start, "move": self._move, "survey": self._survey}
        for line in requests:
            request = json.loads(line)
            try:
                reply = handlers[request["type"]](request)
            except BaseException as error:
                reply = self._failure(error)
            sys.__stderr__.flush()  # type: ignore[union-attr]
            replies.write(json.dumps(reply).encode() + b"\n")
            replies.flush()

    def _load(self, request: dict[str, Any]) -> dict[str, Any]:
        entry = request["entry"]
        file, _, self.class_name = (entry, "", "") if entry.lower().endswith(".py") else entry.rpartition(":")
        self.file = self.folder / file
        name = str(self.file)
        source = source_of(self.file.read_bytes())
        if not source.strip():
            raise Refusal("The file is empty.")
        linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
        self.code = compile(source, name, "exec")
        os.chdir(self.file.parent)
        sys.argv = [name]
        self.imports = Imports(self.file, self.folder, self.is_entry)
        self.imports.install()
        self._run_file()
        surveyable = hasattr(self.agent_class, "answer") and self._adapted
        return {"ready": True, "surveyable": surveyable, "episodic": issubclass(self.agent_class, EpisodeAgent)}

    def _run_file(self) -> None:
        module = ModuleType("agent" if self.file.stem in sys.modules else self.file.stem)
        module.__file__ = str(self.file)
        sys.modules[module.__name__] = module
        _seed_libraries(0)
        exec(self.code, vars(module))
        self.agent_class = self._found_in(module)
        self.has_moved = False

    def _found_in(self, module: ModuleType) -> type[Agent]:
        """The class that is named; or else the only one; or else, as Kaggle has it, the last callable."""
        names = vars(module)
        if self.class_name and self.class_name not in names:
            raise unknown("class", self.class_name, [name for name, each in names.items() if isinstance(each, type)])
        classes = [*dict.fromkeys(each for each in names.values() if isinstance(each, type) and self._is_player(each))]
        own = [each for each in classes if each.__module__ == module.__name__] or classes
        complete = [each for each in own if not inspect.isabstract(each)]
        final = [each for each in complete if not any(other is not each and issubclass(other, each) for other in own)]
        public = [each for each in final if not each.__name__.startswith("_")] or final
        callables = [name for name, each in names.items() if callable(each)]
        if len(public) > 1 and not self.class_name:
            listed = ", ".join(each.__name__ for each in public)
            raise Refusal(f"It has several agents: {listed}. Name one as FILE.py:Class, or begin the others' with _.")
        candidates = [names[self.class_name]] if self.class_name else public or own
        found: Any = next(iter(candidates or [names[name] for name in callables[-1:]]), None)
        if candidates and inspect.isabstract(found):
            raise Refusal(f"{found.__name__} has no method named {min(found.__abstractmethods__)}.")
        if not candidates and isinstance(found, type):
            found = None
        self._adapted = not (isinstance(found, type) and issubclass(found, Agent))
        if agent_class := self._adapt(found, self.start and self.start.game.rules) if self._adapted else found:
            return agent_class
        if self.class_name:
            raise Refusal(f"{self.class_name} is not an agent.")
        if callables:
            raise Refusal(
                f"It has no subclass of games.Agent. Kaggle would play its last callable, {callables[-1]}, "
                "but that does not take an observation and return a column."
            )
        raise Refusal("It has no subclass of games.Agent.")

    def _is_player(self, found: type) -> bool:
        return not found.__module__.startswith("games.") and (
            issubclass(found, Agent) or bool(self._adapt(found, None))
        )

    def _adapt(self, found: Any, rules: Any) -> type[Agent] | None:
        return next(filter(None, (adapt(found, rules) for adapt in self.adapters)), None)

    def _start(self, request: dict[str, Any]) -> dict[str, Any]:
        if self.has_moved and issubclass(self.agent_class, EpisodeAgent):
            del self.agent, self.agent_class
            self.imports.forget_own()
            gc.collect()  # or the last match's tables would count against this one's memory
            self._run_file()
        _seed_libraries(request["seed"])
        assert self.start is not None
        self.position, self.agent = self.start, self.agent_class.__new__(self.agent_class)
        vars(self.agent)["random"] = random.Random(request["seed"])  # first, so that its __init__ may use it
        self.agent.__init__()  # type: ignore[misc]
        return {"ready": True}

    def _move(self, request: dict[str, Any]) -> dict[str, Any]:
        position = self.position
        for move in request["played"]:
            assert move in position.moves  # once they are listed, `play` need not parse it
            position = position.play(move)
        self.position = position
        self.has_moved = True
        if isinstance(self.agent, EpisodeAgent):
            self.agent.path = str(self.file)
            self.agent.bank = request["bank"]
        chosen = self.agent.choose(position, request["seconds"])
        if isinstance(chosen, str):
            return {"move": chosen[:_LONGEST_DETAIL]}
        words = f"It returned {type(chosen).__name__}, not a move as text."
        return {"error": words, "detail": f"It was {chosen!r}"[:_LONGEST_DETAIL], "cause": ILLEGAL}

    def _survey(self, request: dict[str, Any]) -> dict[str, Any]:
        answer = self.agent.answer(base64.b64decode(request["question"]))  # type: ignore[attr-defined]
        return {"answer": base64.b64encode(answer).decode()}

    def _failure(self, error: BaseException) -> dict[str, Any]:
        """The reason names the kind of error and the line. Its message may quote the code, so that is a detail."""
        traceback.clear_frames(error.__traceback__)  # frees the memory, if that is what ran out
        folder = f"{self.folder}{os.sep}"
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename.startswith(folder)]
        if not own and isinstance(error, Refusal):
            return {"error": str(error)}
        report = traceback.TracebackException.from_exception(error)
        last = frames.index(own[-1]) + 1 if own and isinstance(error, Withheld) else None
        report.stack[:] = frames[frames.index(own[0]) : last] if own else []
        print("".join(report.format()), end="", file=sys.__stderr__)
        line = error.lineno if isinstance(error, SyntaxError) else own[-1].lineno if own else None
        place = f" at line {line}" if line else ""
        if isinstance(error, SyntaxError):
            return {"error": f"It does not compile: {type(error).__name__}{place}.", "detail": error.msg}
        if isinstance(error, Withheld):
            rule = "It may import the documented names of games, but nothing that searches, solves or holds an AI."
            return {"error": f"It imports {error.name}{place}, which a contest's entry cannot have.", "detail": rule}
        if isinstance(error, ModuleNotFoundError):
            words = f"It imports a module{place} that is neither installed here nor among its files."
            return {"error": words, "detail": f"ModuleNotFoundError: {printable(str(error)[:_LONGEST_DETAIL])}."}
        if isinstance(error, MemoryError):
            return {"error": f"It needed more than its {MEMORY_BYTES >> 20:,} MB of memory{place}."}
        if isinstance(error, BlockingIOError):
            return {"error": f"It tried to start a process{place}, which an agent may not."}
        what = "exited" if isinstance(error, SystemExit) else f"raised {type(error).__name__}"
        return {"error": f"It {what}{place}.", "detail": printable(str(error)[:_LONGEST_DETAIL])}


def _seed_libraries(seed: int) -> None:
    """Many agents use these generators rather than their own."""
    random.seed(seed + 1)
    np.random.seed(seed % 2**32)
