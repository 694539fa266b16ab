"""An agent's files as one zip, with how to run them. Nothing here runs or imports them."""

import hashlib
import io
import os
import shlex
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from common.errors import Refusal
from common.files import opened
from common.names import printable, quoted
from players.agents import archives, outlines

MAX_BYTES = 32 << 20
PYTHON_FILE, PROGRAM_FILE = "agent.py", "run"  # what a lone file is stored as, so that its name shadows no module


class Bundle(NamedTuple):
    files: bytes  # a zip
    entry: str = ""  # for Python: FILE.py, or FILE.py:Class
    command: Sequence[str] = ()  # for any other program; it runs in the folder of the files

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.entry, [*self.command])).encode() + self.files).hexdigest()


def is_python(name: str) -> bool:
    return name.lower().endswith(".py")


def is_program(data: bytes) -> bool:
    return data.startswith((b"#!", b"\x7fELF"))


def entry_for(path: str, class_name: str) -> str:
    return f"{path}:{class_name}" if class_name else path


def split_class(text: str) -> tuple[str, str]:
    """FILE or FILE:Class."""
    path, _, name = text.rpartition(":")
    return (path, name) if path and name.isidentifier() and not os.path.lexists(text) else (text, "")


def from_file(name: str, data: bytes, class_name: str = "") -> Bundle:
    """From a zip, a .tar.gz, a Python file or a program."""
    _check_size(len(data), MAX_BYTES, "The file is")
    if archives.is_zip(data):
        return _with_entry(data, class_name)
    if archives.is_archive(data) or archives.is_named_as_archive(name):
        return _with_entry(zipped(archives.files_in(data).items(), compress=True), class_name)
    ending = PurePosixPath(name.lower()).suffix
    if ending != ".py" and is_program(data) and not name.lower().endswith(".py.txt"):
        return _with_entry(zipped([(PROGRAM_FILE, data)]), class_name)
    if ending not in ("", ".py") and not name.lower().endswith(".py.txt"):
        raise Refusal(f"An agent is a .py file, a .zip, a .tar.gz or a program, not a {printable(ending[:20])} file.")
    return Bundle(zipped([(PYTHON_FILE, data)]), entry_for(PYTHON_FILE, class_name))


def from_path(path: str, class_name: str = "") -> Bundle:
    """From a file, or from a folder, which counts as a zip of it."""
    if Path(path).is_dir():
        return _with_entry(zipped(files_under(Path(path))), class_name)
    return from_file(Path(path).name, read(Path(path)), class_name)


def from_command(text: str, path: str | None = None) -> Bundle:
    """A command, and the files that it runs among: those at `path`, and any others that its words name."""
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise Refusal(f"The command cannot be read: {error}.") from None
    if not words:
        raise Refusal("The command is empty.")
    files = dict(_files_given(Path(path))) if path else {}
    for place, word in enumerate(words):
        if PurePosixPath(word).as_posix() in files:
            words[place] = word if place else f"./{PurePosixPath(word)}"
            continue
        found = word if place else shutil.which(word)
        if found is None:
            raise Refusal(f"There is no program named {quoted(word)}, or it is not executable.")
        if place == 0 and installation_of(found):
            words[0] = str(Path(found).absolute())
        elif os.path.isfile(found):  # noqa: PTH113 (it never raises, however long the word)
            files[Path(found).name], words[place] = read(Path(found)), f"./{Path(found).name}"
    archives.members(data := zipped(files.items()))
    return Bundle(data, command=words)


def installation_of(program: str) -> Path | None:
    """The folder that an installed program, such as an interpreter, needs: it has `bin` and `lib`."""
    path = Path(program).absolute()
    prefix = path.parent.parent
    return prefix if path.parent.name in ("bin", "sbin") and (prefix / "lib").is_dir() else None


def python_source(bundle: Bundle, most_bytes: int) -> bytes:
    """The file that a Python agent starts from. Empty for a program, or if the file is longer than that."""
    name = bundle.entry if is_python(bundle.entry) else bundle.entry.rpartition(":")[0]
    member = _members(bundle.files).get(name)
    return member.read() if member and member.size <= most_bytes else b""


def files_of(bundle: Bundle) -> dict[str, bytes]:
    return {name: member.read() for name, member in _members(bundle.files).items()}


def _members(data: bytes) -> dict[str, archives.Member]:
    return archives.without_shared_folder(archives.members(data))


def _with_entry(data: bytes, class_name: str) -> Bundle:
    """Its program; or the Python file that has the agent; or else the likeliest, whose loading says what is wrong."""
    members = _members(data)
    top = {name.lower(): name for name in members if "/" not in name}
    if PROGRAM_FILE in top and not class_name:
        return Bundle(data, command=[f"./{top[PROGRAM_FILE]}"])
    places = outlines.agents_among({name: member.read() for name, member in members.items() if is_python(name)})
    holders = [*dict.fromkeys(place.path for place in places if class_name in ("", place.class_name))]
    usual = [top[name] for name in outlines.USUAL_NAMES if name in top]
    python = [*filter(is_python, top.values())]
    for paths in ([path for path in usual if path in holders][:1], holders, usual[:1], python):
        if len(paths) == 1:
            return Bundle(data, entry_for(paths[0], class_name))
    if holders:
        listed = ", ".join(map(quoted, holders[:5]))
        raise Refusal(f"It has agents in several files: {listed}. Name the one that is to play {PYTHON_FILE}.")
    raise Refusal(
        f"It has {len(python) or 'no'} Python files at its top. Name the agent's own {PYTHON_FILE} or main.py, "
        f"or give a program named {PROGRAM_FILE}."
    )


def _files_given(path: Path) -> Iterable[tuple[str, bytes]]:
    if path.is_dir():
        return files_under(path)
    if archives.is_named_as_archive(path.name):
        return archives.without_shared_folder(archives.files_in(read(path))).items()
    return [(path.name, read(path))]


def files_under(folder: Path) -> Iterator[tuple[str, bytes]]:
    """Links are passed over: a hand-in's might lead to somebody else's files."""
    size = 0
    for count, path in enumerate(_paths_under(folder), 1):
        data = read(path)
        size += len(data)
        archives.check_count(count, archives.FOR_AN_AGENT)
        archives.check_unpacked_size(size, archives.FOR_AN_AGENT)
        yield path.relative_to(folder).as_posix(), data


def _paths_under(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if archives.is_clutter(path.name) or path.is_symlink():
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not archives.is_environment(path):
            yield from _paths_under(path)


def read(path: Path) -> bytes:
    with opened(str(path)) as file:
        data = file.read(MAX_BYTES + 1)
    _check_size(len(data), MAX_BYTES, f"{quoted(path.name)} is")
    return data


def zipped(files: Iterable[tuple[str, bytes]], compress: bool = False) -> bytes:
    """The same files give the same bytes."""
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for count, (name, data) in enumerate(files, 1):
            archive.writestr(zipfile.ZipInfo(printable(name)), data, method, 1)
            archives.check_count(count, archives.FOR_AN_AGENT)
            _check_size(out.tell(), MAX_BYTES + (1 << 20), "Its files are", MAX_BYTES)
    return out.getvalue()


def _check_size(size: int, most: int, subject: str, stated: int = 0) -> None:
    if size > most:
        raise Refusal(f"{subject} larger than {(stated or most) >> 20} MB, which is the limit for an agent.")
