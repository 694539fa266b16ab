"""Group a download's items by who handed them in, and give the files back their names.

Moodle (mod/assign/classes/downloader.php) makes a folder, or a prefix, `NAME_ID_assignsubmission_KIND_`. Its ID is a
participant's or, where groups hand in, a group's. Canvas (lib/content_zipper.rb) prefixes `name_LATE_USER_FILE_`. Its
name may be a group's, and it adds a number to a file whose name the student has used before.
"""

import contextlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from common.errors import Refusal
from common.names import MAX_TITLE, name_key, printable
from players.agents import archives
from players.agents.bundles import is_python
from tournaments.contests.downloads.items import Item

MOODLE, CANVAS, PLAIN = "Moodle", "Canvas", ""
DEEPEST_WRAPPING = 3  # folders and archives around a platform's download
_MOODLE = re.compile(r"(?i)(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?")
_CANVAS_FILE = r"_(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)"
_CANVAS_ANONYMOUS = re.compile(rf"(?i)(?P<late>late_)?(?P<name>anon_[a-z0-9]{{5}})(?P<id>){_CANVAS_FILE}")
_CANVAS = re.compile(rf"(?i)(?P<name>.*?)_(?P<late>late_)?(?P<id>\d+){_CANVAS_FILE}")
_RENUMBERED = re.compile(r"(.+?)(?:-\d{1,2}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}| ?\(\d+\))((?:\.\w+)*)")
_TEACHERS_OWN = re.compile(r"(?i).*\.(csv|tsv|xlsx?|ods)|thumbs\.db|desktop\.ini|readme(\.\w+)?")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".txt", ".md", ".html", ".htm", ".png", ".jpg", ".pptx")


class _Named(NamedTuple):
    """What an item's name says."""

    platform: str
    name: str
    id: str
    file: str  # its own name, without a prefix; empty for a folder that only holds the hand-in
    late: bool = False
    upload: int = 0  # Canvas's number for the file, which rises with time


@dataclass
class HandIn:
    platform: str
    name: str
    id: str
    late: bool = False
    parts: list[tuple[_Named, Item]] = field(default_factory=list)

    @property
    def key(self) -> str:
        """The same for this student's hand-in in a later download."""
        return f"{self.platform} {name_key(self.name)} {self.id}"

    def files(self) -> dict[str, bytes]:
        files = {}
        for named, item in sorted(self.parts, key=lambda part: part[0].upload):
            for path, data in item.files().items():
                files[str(PurePosixPath(named.file, path)) if item.is_folder else named.file] = data
        return _without_numbers(files) if self.platform else files


class Grouping(NamedTuple):
    hand_ins: list[HandIn]
    passed_over: list[str]  # the names of items that are nobody's


def group(items: list[Item]) -> Grouping:
    items = _unwrapped(items, 0) or items
    from_platform = _platform_names(items)
    plain = [item for item in items if item.name not in from_platform]
    strays = _strays(plain, bool(from_platform))
    hand_ins: dict[str, HandIn] = {}
    for item in items:
        if item.name not in strays:
            named = from_platform.get(item.name) or _Named(PLAIN, _stem(item), "", "" if item.is_folder else item.name)
            new = HandIn(named.platform, _tidy(named.name) or named.id or "?", named.id)
            hand_in = hand_ins.setdefault(new.key, new)
            hand_in.late |= named.late
            hand_in.parts.append((named, item))
    return Grouping([*hand_ins.values()], [printable(name) for name in sorted(strays)])


def _unwrapped(items: list[Item], depth: int) -> list[Item]:
    """A platform's download, if that is what these items are, or what the only folder or archive among them holds."""
    if _platform_names(items):
        return items
    others = [item for item in items if not (_is_document(item) or _TEACHERS_OWN.fullmatch(item.name))]
    if depth < DEEPEST_WRAPPING and len(others) == 1:
        with contextlib.suppress(Refusal):  # then it is one student's, and their row says what is wrong
            if others[0].is_folder or archives.is_named_as_archive(others[0].name):
                return _unwrapped(others[0].items(), depth + 1)
    return []


def _platform_names(items: list[Item]) -> dict[str, _Named]:
    found = {}
    for item in items:
        if parts := _MOODLE.fullmatch(item.name):
            file = parts["file"] or ("" if item.is_folder else "agent")
            found[item.name] = _Named(MOODLE, parts["name"], parts["id"] or "", file)
        elif parts := _CANVAS_ANONYMOUS.fullmatch(item.name) or _CANVAS.fullmatch(item.name):
            file = parts["file"] or "text.html"
            found[item.name] = _Named(
                CANVAS, parts["name"], parts["id"], file, bool(parts["late"]), int(parts["upload"] or 0)
            )
    # Canvas gives no two files one number, so hw_1_2_ann.py and hw_1_2_bo.py are not its work.
    uploads = {(named.name, named.id, named.upload, _stem_of(named.file)) for named in found.values() if named.upload}
    repeats = Counter(upload[:3] for upload in uploads)
    return {name: named for name, named in found.items() if repeats[named.name, named.id, named.upload] < 2}


def _strays(plain: list[Item], beside_a_platform: bool) -> set[str]:
    """A lone report is a student's hand-in with no agent. Beside that student's code, or a download, it is a stray."""
    with_code = {_stem(item).casefold() for item in plain if not _is_document(item)}
    strays = {item.name for item in plain if not item.is_folder and _TEACHERS_OWN.fullmatch(item.name)}
    for item in filter(_is_document, plain):
        stem = _stem(item).casefold()
        whose = re.split(r"[ _-]+(?:report|notes|readme)", stem)[0]
        if beside_a_platform or (whose != stem and whose in with_code):
            strays.add(item.name)
    return strays


def _is_document(item: Item) -> bool:
    name = item.name.lower()
    return not item.is_folder and name.endswith(_DOCUMENTS) and not name.endswith(".py.txt")


def _stem(item: Item) -> str:
    return item.name if item.is_folder else _stem_of(item.name)


def _stem_of(name: str) -> str:
    return re.sub(r"(?i)(?<=.)(\.tar\.gz|\.py\.txt|\.[^.]*)$", "", name)


def _tidy(name: str) -> str:
    return " ".join(printable(unicodedata.normalize("NFC", name)).split())[:MAX_TITLE]


def _without_numbers(files: dict[str, bytes]) -> dict[str, bytes]:
    """Make utils-1.py utils.py again. A name that the code uses stays, and so do technique-1.py and technique-2.py."""
    code = b"\n".join(data for name, data in files.items() if is_python(name) or name == "run").replace(b"\0", b"")
    wanted = {}
    for name in files:
        earlier = [name, *_earlier_names(name)]
        wanted[name] = next((each for each in earlier if each.encode(errors="replace") in code), earlier[-1])
    claims = Counter(wanted.values())
    imported = {name + b".py" for name in re.findall(rb"(?:import|from)[ \t]+(\w+)", code)}
    renamed: dict[str, bytes] = {}
    for name in reversed(files):  # the newest first
        old = wanted[name]
        is_free = old not in files and old not in renamed
        is_meant = claims[old] == 1 or old.encode(errors="replace") in imported
        renamed[old if is_free and is_meant else name] = files[name]
    return dict(sorted(renamed.items()))


def _earlier_names(name: str) -> Iterator[str]:
    while "/" not in name and (parts := _RENUMBERED.fullmatch(name)):
        name = parts[1] + parts[2]
        yield name
