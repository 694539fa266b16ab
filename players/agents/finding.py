"""Find the agents among a hand-in's files. Nothing here runs them."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from common.errors import Refusal
from common.names import quoted
from players.agents import archives, bundles, outlines
from players.agents.bundles import Bundle
from players.agents.outlines import Place

MOST_AGENTS = 8  # in one hand-in
DEEPEST_ARCHIVE = 3
_REPORTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".html", ".htm", ".ipynb", ".tex")
_NOTES = (".txt", ".md", ".png", ".jpg", ".jpeg", ".xlsx")  # an agent may keep its data in one
_UNOPENED = (".rar", ".7z", ".xz", ".bz2")
_MOST_LISTED = 5


class Found(NamedTuple):
    name: str  # tells it from the hand-in's other agents: FILE or FILE:Class
    bundle: Bundle
    size: int  # of its files, unpacked


def agents_at(path: Path) -> list[Found]:
    """From a file, an archive or a folder."""
    return agents_in(dict(bundles.files_under(path)) if path.is_dir() else {path.name: bundles.read(path)})


def agents_in(files: Mapping[str, bytes]) -> list[Found]:
    """Every agent that these files hold, by their paths, archives included. A `Refusal` says why there is none."""
    search = _Search()
    found = search.among(files, 0, guessing=True)
    if not found:
        raise Refusal(search.problem or _why_none(search.seen))
    found = [*{each.bundle.digest: each for each in found}.values()]
    if len(found) > MOST_AGENTS:
        raise Refusal(_too_many())
    return found


class _Search:
    """One set of limits serves all of a hand-in's archives, so nesting them gains nothing."""

    def __init__(self) -> None:
        self.problem = ""  # with the first archive that could not be opened
        self.seen: list[str] = []
        self._files = 0
        self._bytes = 0

    def among(self, given: Mapping[str, bytes], depth: int, guessing: bool) -> list[Found]:
        """When `guessing`, a likely file is taken though it shows no agent, so that loading it says what is wrong."""
        files = {name: data for name, data in given.items() if not any(map(archives.is_clutter, name.split("/")))}
        files = archives.without_shared_folder(_with_own_names(files))
        self.seen += files
        found = _agents_of(files, _places(files))
        inner: list[Found] = []
        for name in [*filter(archives.is_named_as_archive, files)]:
            if within := self._within(name, files[name], depth, guessing and not found):
                inner += [each._replace(name=f"{name}/{each.name}") if len(given) > 1 else each for each in within]
                del files[name]
        if inner:
            return _agents_of(files, _places(files)) + inner
        return found or (_agents_of(files, _guess(files)) if guessing else [])

    def _within(self, name: str, data: bytes, depth: int, guessing: bool) -> list[Found]:
        limits = archives.FOR_AN_AGENT
        try:
            if depth >= DEEPEST_ARCHIVE:
                raise Refusal(f"It lies within {DEEPEST_ARCHIVE} other archives.")
            archives.check_unpacked_size(self._bytes, limits)
            archives.check_count(self._files, limits)
            files = archives.files_in(data)
        except Refusal as refusal:
            self._bytes += limits.unpacked_bytes // 4  # trying it may have been as much work as opening it
            self.problem = self.problem or f"{quoted(name)} cannot be opened. {refusal}"
            return []
        self._files += len(files) + 1
        self._bytes += sum(map(len, files.values()))
        return self.among(files, depth + 1, guessing)


def _with_own_names(files: dict[str, bytes]) -> dict[str, bytes]:
    """Notepad and some mail programs add .txt to a Python file's name."""
    return {
        name[:-4] if name.lower().endswith(".py.txt") and name[:-4] not in files else name: data
        for name, data in files.items()
    }


def _places(files: Mapping[str, bytes]) -> list[Place]:
    if program := next((name for name in files if name.lower() == bundles.PROGRAM_FILE), None):
        return [Place(program)]
    return outlines.agents_among({name: data for name, data in files.items() if bundles.is_python(name)})


def _guess(files: Mapping[str, bytes]) -> list[Place]:
    python = [*filter(bundles.is_python, files)]
    programs = [name for name, data in files.items() if not bundles.is_python(name) and bundles.is_program(data)]
    usual = sorted(filter(outlines.is_usual, python), key=lambda name: (name.count("/"), name.lower()))
    bare = [name for name in files if len(files) == 1 and not PurePosixPath(name).suffix]
    return [Place(names[0]) for names in (usual[:1], python, programs, bare) if len(names) == 1][:1]


def _agents_of(files: Mapping[str, bytes], places: list[Place]) -> list[Found]:
    if not places:
        return []
    if len(places) > MOST_AGENTS:
        raise Refusal(_too_many())
    kept = _without_documents(files)
    size = sum(map(len, kept.values()))
    paths = dict(zip(kept, archives.without_shared_folder(kept), strict=True))
    alone = len(kept) == 1
    zipped = b"" if alone else bundles.zipped(((paths[name], data) for name, data in kept.items()), compress=True)
    found = []
    for path, class_name in places:
        if alone:
            bundle = bundles.from_file(
                PurePosixPath(path).name if bundles.is_python(path) else "", kept[path], class_name
            )
        elif bundles.is_python(path):
            bundle = Bundle(zipped, bundles.entry_for(paths[path], class_name))
        else:
            bundle = Bundle(zipped, command=[f"./{paths[path]}"])
        has_several = sum(other.path == path for other in places) > 1
        found.append(Found(bundles.entry_for(path, class_name if has_several else ""), bundle, size))
    return found


def _without_documents(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Reports are passed over, and so are notes and pictures of a kind that none of the code names."""
    endings = {name: PurePosixPath(name).suffix.lower() for name in files}
    code = [data for name, data in files.items() if bundles.is_python(name) or bundles.is_program(data)]
    present = set(endings.values())
    texts = [data.lower().replace(b"\0", b"") for data in code]
    unread = [each for each in _NOTES if each in present and not any(each.encode() in text for text in texts)]
    return {name: data for name, data in files.items() if endings[name] not in (*_REPORTS, *unread)}


def _too_many() -> str:
    return f"It holds more than {MOST_AGENTS} agents. Take some out, or begin the names of their classes with _."


def _why_none(names: list[str]) -> str:
    if not names:
        return "It has no files."
    endings = {PurePosixPath(name).suffix.lower() for name in names}
    listed = ", ".join(quoted(name) for name in names[:_MOST_LISTED]) + (" and more" if names[_MOST_LISTED:] else "")
    if ".py" in endings:
        advice = "None of the Python files has a subclass of games.Agent, or a Kaggle agent's function."
    elif ".ipynb" in endings:
        advice = "A notebook cannot play. Save the agent as a .py file."
    elif endings.intersection(_UNOPENED):
        advice = "Only .zip and .tar.gz archives can be opened."
    else:
        advice = f"An agent is a .py file, or a program named {bundles.PROGRAM_FILE}."
    return f"It holds no agent, only {listed}. {advice}"
