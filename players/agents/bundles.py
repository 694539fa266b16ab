"""An agent's files as one zip, with how to run them. Nothing here runs or imports them."""

import hashlib
import io
import os
import re
import shlex
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from common.errors import Refusal
from common.files import opened
from common.names import printable, quoted

MAX_BYTES, MAX_UNPACKED_BYTES, MAX_FILES = 32 << 20, 128 << 20, 2_000
PYTHON_FILE, PROGRAM_FILE = "agent.py", "run"  # what a lone file is stored as, so that its name shadows no module
_CLUTTER = ("__MACOSX", "__pycache__")
_ENCRYPTED = 1  # among a member's flags
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError, OverflowError


class Bundle(NamedTuple):
    files: bytes  # a zip
    entry: str = ""  # for Python: FILE.py, or FILE.py:Class
    command: Sequence[str] = ()  # for any other program; it runs in the folder of the files

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.entry, [*self.command])).encode() + self.files).hexdigest()


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def split_class(text: str) -> tuple[str, str]:
    """FILE or FILE:Class."""
    path, _, name = text.rpartition(":")
    return (path, name) if path and name.isidentifier() and not os.path.lexists(text) else (text, "")


def from_file(name: str, data: bytes, class_name: str = "") -> Bundle:
    """From a zip, a Python file or a program."""
    _check_size(len(data), MAX_BYTES, "The file is")
    if not data.startswith((b"PK\3\4", b"PK\5\6")):
        ending = PurePosixPath(name.lower()).suffix
        is_program = ending != ".py" and data.startswith((b"#!", b"\x7fELF"))
        if ending == ".zip":
            raise Refusal("It is named .zip, but is not a zip file." if data else "The file is empty.")
        if not is_program and ending not in ("", ".py") and not name.lower().endswith(".py.txt"):
            raise Refusal(f"An agent is a .py file, a .zip or a program, not a {printable(ending[:20])} file.")
        data = _zipped([(PROGRAM_FILE if is_program else PYTHON_FILE, data)])
    return _with_entry(data, class_name)


def from_path(path: str, class_name: str = "") -> Bundle:
    """From a file, or from a folder, which counts as a zip of it."""
    if Path(path).is_dir():
        return _with_entry(_zipped(_files_under(Path(path), "")), class_name)
    return from_file(Path(path).name, _read(Path(path)), class_name)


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
            files[Path(found).name], words[place] = _read(Path(found)), f"./{Path(found).name}"
    _members(_opened(data := _zipped(files.items())))
    return Bundle(data, command=words)


def installation_of(program: str) -> Path | None:
    """The folder that an installed program, such as an interpreter, needs: it has `bin` and `lib`."""
    path = Path(program).absolute()
    prefix = path.parent.parent
    return prefix if path.parent.name in ("bin", "sbin") and (prefix / "lib").is_dir() else None


def unpack(data: bytes, folder: Path) -> None:
    """Only plain files are made, so no link can lead out of the folder. None is read past its stated size."""
    with _opened(data) as archive:
        for name, member in _members(archive).items():
            (target := folder / name).parent.mkdir(parents=True, exist_ok=True)
            try:
                with archive.open(member) as source, target.open("xb") as copy:
                    shutil.copyfileobj(source, copy)
            except (*_DAMAGE, ValueError):
                raise Refusal(f"The zip file is damaged, at {quoted(name)}.") from None
            target.chmod(0o755)


def python_source(bundle: Bundle, most_bytes: int) -> bytes:
    """The file that a Python agent starts from. Empty for a program, or if the file is longer than that."""
    name = bundle.entry if bundle.entry.lower().endswith(".py") else bundle.entry.rpartition(":")[0]
    with _opened(bundle.files) as archive:
        member = _members(archive).get(name)
        if member is None or member.file_size > most_bytes:
            return b""
        try:
            with archive.open(member) as file:
                return file.read(most_bytes)
        except _DAMAGE:
            raise Refusal(f"The zip file is damaged, at {quoted(name)}.") from None


def _with_entry(data: bytes, class_name: str) -> Bundle:
    top = {name.lower(): name for name in _members(_opened(data)) if "/" not in name}
    python = [name for key, name in top.items() if key.endswith(".py")]
    named = [top[key] for key in (PYTHON_FILE, "main.py") if key in top]
    if PROGRAM_FILE in top and not class_name:
        return Bundle(data, command=[f"./{top[PROGRAM_FILE]}"])
    if not named and len(python) != 1:
        raise Refusal(
            f"It has {len(python) or 'no'} Python files at its top. Name the agent's own {PYTHON_FILE} or main.py, "
            f"or give a program named {PROGRAM_FILE}."
        )
    return Bundle(data, ":".join(filter(None, [(named or python)[0], class_name])))


def _opened(data: bytes) -> zipfile.ZipFile:
    if data.count(b"PK\1\2") > 10 * MAX_FILES:  # merely listing them would be slow
        raise Refusal(f"It holds more than {MAX_FILES:,} files.")
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except (*_DAMAGE, ValueError):
        raise Refusal("The zip file is damaged.") from None


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """Its files by the paths that they unpack to, without the folders that hold all of them."""
    found: dict[tuple[str, ...], zipfile.ZipInfo] = {}
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        parts = PurePosixPath(name).parts
        if name.startswith("/") or re.match(r"[A-Za-z]:", name) or ".." in parts:
            raise Refusal(f"The zip's file {quoted(name)} would lie outside the agent's folder.")
        if name.endswith("/") or not parts or any(map(is_clutter, parts)):
            continue
        if stat.S_ISLNK(member.external_attr >> 16):
            raise Refusal(f"The zip's {quoted(name)} is a link. Put the file itself in.")
        if member.flag_bits & _ENCRYPTED or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal("The zip has a password, or an unusual compression. Make a plain one.")
        if len(name.encode(errors="replace")) > 255 or printable(name) != name or parts in found:
            raise Refusal(f"The zip's file {quoted(name)} comes twice, or has a name that cannot be used.")
        found[parts] = member
    if len(found) > MAX_FILES:
        raise Refusal(f"It holds more than {MAX_FILES:,} files.")
    _check_size(sum(member.file_size for member in found.values()), MAX_UNPACKED_BYTES, "Unpacked, it is")
    if found.keys() & {parts[:depth] for parts in found for depth in range(1, len(parts))}:
        raise Refusal("The zip has a file and a folder of one name.")
    shared = len(os.path.commonprefix([parts[:-1] for parts in found]))  # noqa: RUF071 (they are tuples)
    return {"/".join(parts[shared:]): member for parts, member in found.items()}


def _files_given(path: Path) -> Iterator[tuple[str, bytes]]:
    if path.is_dir():
        yield from _files_under(path, "")
    elif path.suffix.lower() != ".zip":
        yield path.name, _read(path)
    else:
        archive = _opened(_read(path))
        try:
            yield from ((name, archive.read(member)) for name, member in _members(archive).items())
        except _DAMAGE:
            raise Refusal("The zip file is damaged.") from None


def _files_under(folder: Path, prefix: str) -> Iterator[tuple[str, bytes]]:
    """Links are passed over: a hand-in's might lead to somebody else's files."""
    for path in sorted(folder.iterdir()):
        if is_clutter(path.name) or path.is_symlink():
            continue
        if path.is_dir():
            yield from _files_under(path, f"{prefix}{path.name}/")
        elif path.is_file():
            yield prefix + path.name, _read(path)


def _read(path: Path) -> bytes:
    with opened(str(path)) as file:
        data = file.read(MAX_BYTES + 1)
    _check_size(len(data), MAX_BYTES, f"{quoted(path.name)} is")
    return data


def _zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    """The same files give the same bytes."""
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for count, (name, data) in enumerate(files, 1):
            archive.writestr(zipfile.ZipInfo(printable(name)), data)
            if count > MAX_FILES:
                raise Refusal(f"It holds more than {MAX_FILES:,} files.")
            _check_size(out.tell(), MAX_BYTES + (1 << 20), "Its files are", MAX_BYTES)
    return out.getvalue()


def _check_size(size: int, most: int, subject: str, stated: int = 0) -> None:
    if size > most:
        raise Refusal(f"{subject} larger than {(stated or most) >> 20} MB, which is the limit for an agent.")
