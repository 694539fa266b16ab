"""The files and folders at the top of a download, whether that is a folder or an archive."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from common.errors import Refusal
from common.files import opened
from common.names import quoted
from players.agents import archives, bundles

MAX_BYTES = 200 << 20
LIMITS = archives.Limits(20_000, 500 << 20, "a class's hand-ins")


class Item(NamedTuple):
    name: str
    is_folder: bool
    files: Callable[[], dict[str, bytes]]  # by their paths within it; a file's own path is its name
    items: Callable[[], list["Item"]]  # within a folder or an archive


def at_path(path: Path, but: Collection[Path] = ()) -> list[Item]:
    """`but` are files of the teacher's own, such as the class list."""
    if not path.is_dir():
        with opened(str(path)) as file:
            return in_archive(file.read(MAX_BYTES + 1))
    try:
        paths = sorted(islice(path.iterdir(), LIMITS.files + 1))
    except OSError as error:
        raise Refusal(f"Cannot read the folder {quoted(str(path))}: {error.strerror}.") from None
    archives.check_count(len(paths), LIMITS)
    left_out = {each.absolute() for each in but}
    return [
        Item(each.name, each.is_dir(), partial(_files_on_disk, each), partial(_items_on_disk, each, but))
        for each in paths
        if not archives.is_clutter(each.name) and each.absolute() not in left_out
    ]


def in_archive(data: bytes) -> list[Item]:
    """One folder around everything is taken for the download itself, unless it is one that Moodle made."""
    if len(data) > MAX_BYTES:
        raise Refusal(
            f"The download is larger than {MAX_BYTES >> 20} MB. Take out what no agent needs, such as videos."
        )
    found = _among(archives.members(data, LIMITS))
    if len(found) == 1 and found[0].is_folder and "_assignsubmission_" not in found[0].name.lower():
        return found[0].items()
    return found


def _files_on_disk(path: Path) -> dict[str, bytes]:
    if path.is_symlink() or not (path.is_file() or path.is_dir()):
        raise Refusal("It is a link or a special file.")
    try:
        return dict(bundles.files_under(path)) if path.is_dir() else {path.name: bundles.read(path)}
    except OSError as error:
        raise Refusal(f"It cannot be read: {error.strerror}.") from None


def _items_on_disk(path: Path, but: Collection[Path]) -> list[Item]:
    return [] if path.is_symlink() or not (path.is_file() or path.is_dir()) else at_path(path, but)


def _among(members: Mapping[str, archives.Member]) -> list[Item]:
    folders: defaultdict[str, dict[str, archives.Member]] = defaultdict(dict)
    found = []
    for path, member in members.items():
        top, _, rest = path.partition("/")
        if rest:
            folders[top][rest] = member
        else:
            found.append(Item(top, False, partial(_read, {top: member}), partial(_items_in, member)))
    found += [Item(name, True, partial(_read, held), partial(_among, held)) for name, held in folders.items()]
    return sorted(found, key=lambda item: item.name)


def _read(members: Mapping[str, archives.Member]) -> dict[str, bytes]:
    archives.check_count(len(members), archives.FOR_AN_AGENT)
    archives.check_unpacked_size(sum(member.size for member in members.values()), archives.FOR_AN_AGENT)
    return {path: member.read() for path, member in members.items()}


def _items_in(member: archives.Member) -> list[Item]:
    return in_archive(member.read())
