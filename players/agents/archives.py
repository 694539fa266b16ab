"""Open a .zip, .tar.gz or .tar that a stranger made. Only plain files come out, none past its stated size."""

import contextlib
import gzip
import io
import os
import re
import shutil
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple, TypeVar

from common.errors import Refusal
from common.names import printable, quoted

ENDINGS = (".zip", ".tar.gz", ".tgz", ".tar")
_CLUTTER = ("__MACOSX", "__pycache__")
_SIGN_OF_AN_ENVIRONMENT = "pyvenv.cfg"
_ZIP_STARTS, _GZIP_START = (b"PK\3\4", b"PK\5\6"), b"\x1f\x8b"
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800  # among the flags of a zip's member
_TAR_BYTES_A_FILE = 4_096  # its headers and padding
_LISTED_FOR_EACH_KEPT = 10  # folders and clutter are listed too
_DAMAGE = zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError
_BAD_FIELDS = ValueError, OverflowError, RecursionError

T = TypeVar("T")


class Limits(NamedTuple):
    files: int
    unpacked_bytes: int
    holder: str  # what they are the limits for


FOR_AN_AGENT = Limits(2_000, 128 << 20, "an agent")


class Member(NamedTuple):
    name: str
    size: int
    is_link: bool
    open: Callable[[], Any]

    def read(self) -> bytes:
        with self.reading() as file:
            return file.read(self.size + 1)

    @contextlib.contextmanager
    def reading(self) -> Iterator[IO[bytes]]:
        with _blaming_damage(f", at {quoted(self.name)}"), self.open() as file:
            yield file


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def is_named_as_archive(name: str) -> bool:
    return name.lower().endswith(ENDINGS)


def is_zip(data: bytes) -> bool:
    return data.startswith(_ZIP_STARTS)


def is_archive(data: bytes) -> bool:
    return is_zip(data) or data.startswith(_GZIP_START) or data[257:263] in (b"ustar\0", b"ustar ")


def files_in(data: bytes, limits: Limits | None = None) -> dict[str, bytes]:
    """An archive's files by their paths, without clutter. An archive among them stays as it is."""
    return {name: member.read() for name, member in members(data, limits).items()}


def members(data: bytes, limits: Limits | None = None) -> dict[str, Member]:
    """The same files, each to be read when it is needed."""
    limits = limits or FOR_AN_AGENT
    if not is_archive(data):
        raise Refusal("It is not a zip or a .tar.gz file." if data else "The file is empty.")
    with _blaming_damage(""):
        listed = [*(_zip_members if is_zip(data) else _tar_members)(data, limits)]
    found = _by_path(listed)
    check_count(len(found), limits)
    check_unpacked_size(sum(member.size for member in found.values()), limits)
    if found.keys() & {parts[:depth] for parts in found for depth in range(1, len(parts))}:
        raise Refusal("The archive has a file and a folder of one name.")
    return {"/".join(parts): member for parts, member in found.items()}


def without_shared_folder(files: Mapping[str, T]) -> dict[str, T]:
    """The paths without the folders that hold all of the files."""
    shared = len(os.path.commonprefix([name.split("/")[:-1] for name in files]))  # noqa: RUF071 (they are lists)
    return {name.split("/", shared)[-1]: file for name, file in files.items()}


def unpack(data: bytes, folder: Path) -> None:
    for name, member in without_shared_folder(members(data)).items():
        (target := folder / name).parent.mkdir(parents=True, exist_ok=True)
        with member.reading() as source, target.open("xb") as copy:
            shutil.copyfileobj(source, copy)
        target.chmod(0o755)


def is_environment(folder: Path) -> bool:
    """Whether it is a virtual environment, which people hand in by mistake."""
    return (folder / _SIGN_OF_AN_ENVIRONMENT).is_file()


def check_count(count: int, limits: Limits) -> None:
    if count > limits.files:
        raise Refusal(f"It holds more than {limits.files:,} files.")


def check_unpacked_size(size: int, limits: Limits) -> None:
    if size > limits.unpacked_bytes:
        most = limits.unpacked_bytes >> 20
        raise Refusal(f"Unpacked, it is larger than {most:,} MB, which is the limit for {limits.holder}.")


def _by_path(listed: Iterable[Member]) -> dict[tuple[str, ...], Member]:
    paths = [(PurePosixPath(member.name.replace("\\", "/")).parts, member) for member in listed]
    environments = {parts[:-1] for parts, _ in paths if len(parts) > 1 and parts[-1] == _SIGN_OF_AN_ENVIRONMENT}
    found: dict[tuple[str, ...], Member] = {}
    for parts, member in paths:
        name = member.name
        if re.match(r"[/\\]|[A-Za-z]:", name) or ".." in parts:
            raise Refusal(f"The archive's file {quoted(name)} would lie outside its folder.")
        if not parts or any(map(is_clutter, parts)):
            continue
        if len(name.encode(errors="replace")) > 1_000 or any(
            len(part.encode(errors="replace")) > 255 for part in parts
        ):
            raise Refusal(f"The archive's file {quoted(name)} has too long a name.")
        if environments and any(parts[:depth] in environments for depth in range(1, len(parts))):
            continue
        if member.is_link:
            raise Refusal(f"The archive's {quoted(name)} is a link or a special file. Put the file itself in.")
        if printable(name) != name or parts in found:
            raise Refusal(f"The archive's file {quoted(name)} comes twice, or has a name that cannot be used.")
        found[parts] = member
    return found


def _zip_members(data: bytes, limits: Limits) -> Iterator[Member]:
    check_count(data.count(b"PK\1\2") // _LISTED_FOR_EACH_KEPT, limits)  # merely listing them would be slow
    archive = zipfile.ZipFile(io.BytesIO(data))
    for each in archive.infolist():
        if each.filename.endswith(("/", "\\")):
            continue
        if each.flag_bits & _ENCRYPTED or each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal("The zip has a password, or an unusual compression. Make a plain one.")
        yield Member(
            _name_in_zip(each), each.file_size, stat.S_ISLNK(each.external_attr >> 16), partial(archive.open, each)
        )


def _name_in_zip(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and parts each accent from its letter."""
    name = member.filename
    if not member.flag_bits & _NAMED_IN_UTF8:
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name)


def _tar_members(data: bytes, limits: Limits) -> Iterator[Member]:
    if data.startswith(_GZIP_START):
        headers = limits.files * _TAR_BYTES_A_FILE
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.unpacked_bytes + headers + 1)
        check_unpacked_size(len(data) - headers, limits)
    archive = tarfile.TarFile(fileobj=io.BytesIO(data), encoding="utf-8", errors="replace")
    for count, each in enumerate(archive):
        check_count(count // _LISTED_FOR_EACH_KEPT, limits)
        if each.size < 0:
            raise tarfile.ReadError
        if not each.isdir():
            name = unicodedata.normalize("NFC", each.name)
            yield Member(name, each.size, not each.isfile(), partial(archive.extractfile, each))


@contextlib.contextmanager
def _blaming_damage(where: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except (*_DAMAGE, *_BAD_FIELDS):
        raise Refusal(f"The archive is damaged{where}.") from None
