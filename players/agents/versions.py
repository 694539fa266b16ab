"""Store agents and their versions, keep their logs, and put them behind the player interface."""

import contextlib
import functools
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import F, QuerySet, TextField, Value
from django.db.models.functions import Concat, Right

from common.errors import Refusal
from common.names import FreeNames, made_valid, printable, quoted
from common.web import rate_limits
from games.models import RuleSet
from players import directory
from players.agents import archives, bundles, sandbox
from players.agents.bundles import Bundle
from players.interface import PlayerKind
from players.models import Account, AgentLog, AgentVersion, Player, SiteSettings
from players.policies.forfeits import MOVE_TIME

if TYPE_CHECKING:
    from players.agents.boxes import Code
    from players.policies.interface import Policy

LOG_CHARACTERS = 64_000
UPLOADS_AN_HOUR = 120


class StoredAgent(PlayerKind[Player]):
    label = "Agent"
    samples = False  # it may well be deterministic
    is_slow = needs_worker = True

    def version(self, game: RuleSet) -> AgentVersion | None:
        return latest(self.player)

    def policy(self, game: RuleSet, version: AgentVersion | None) -> "Policy":
        version = version or latest(self.player)
        assert version is not None, "an agent is made together with its first version"
        return policy_of(version, game)

    def why_not_provable(self) -> str | None:
        return "nothing but running an agent can tell what it will do"


def policy_of(version: AgentVersion, game: RuleSet) -> "Policy":
    from players.agents.policy import AgentPolicy  # loads Numba

    return AgentPolicy(code_of(version), game.engine, functools.partial(keep_log, version.pk))


def code_of(version: AgentVersion) -> "Code":
    from players.agents.boxes import Code

    key = f"{version.pk} {version.created} {version.digest}"
    files = functools.partial(files_of, version)
    home = settings.HOME.resolve()
    is_entry = version.player_id is None
    return Code(key, version.entry, version.command, version.uploaded, version.trusted, files, home, is_entry)


def check_loads(bundle: Bundle, game: RuleSet | None = None) -> None:
    """Load a command's agent in a process of its own, before it is stored. A `Forfeit` says why it does not."""
    from players.agents.boxes import Code
    from players.agents.process import AgentProcess

    code = Code("", bundle.entry, bundle.command, False, True, lambda: bundle.files, settings.HOME.resolve())
    with contextlib.closing(AgentProcess(code, {"family": game.family, "rules": game.record} if game else None)) as it:
        it.begin(0, 0, MOVE_TIME)


def latest(agent: Player) -> AgentVersion | None:
    return agent.agent_versions.order_by("-number").first()


def files_of(version: AgentVersion) -> bytes:
    return bytes(AgentVersion.objects.values_list("files", flat=True).get(pk=version.pk))


def log_of(version: AgentVersion) -> str:
    return AgentLog.objects.filter(version=version).values_list("text", flat=True).first() or ""


def keep_log(version: int, printed: str) -> None:
    longer = Concat(F("text"), Value(printed), output_field=TextField())
    AgentLog.objects.filter(version=version).update(text=Right(longer, LOG_CHARACTERS))


def agent_named(name: str) -> Player:
    if not (player := Player.named(name)).is_agent:
        raise Refusal(f"{player} is not an agent.")
    return player


@transaction.atomic
def store(bundle: Bundle, origin: str, uploaded: bool, agent: Player | None = None, number: int = 1) -> AgentVersion:
    """A version of an agent; or, with none, a contest's hand-in."""
    fields = bundle._asdict() | {"command": [*bundle.command], "digest": bundle.digest, "size": len(bundle.files)}
    trusted = agent is not None and not uploaded  # whoever runs the command named this very file
    version = AgentVersion.objects.create(
        player=agent, number=number, origin=printable(origin), uploaded=uploaded, trusted=trusted, **fields
    )
    AgentLog.objects.create(version=version)
    return version


def trust(hand_ins: QuerySet[Any]) -> None:
    """Let the versions with these ids run where there is no sandbox. An upload never does."""
    AgentVersion.objects.filter(pk__in=hand_ins, uploaded=False).update(trusted=True)


@transaction.atomic
def add(name: str, bundle: Bundle, origin: str, by: Account | None = None) -> AgentVersion:
    """Store an agent, or a new version of one. With an account it is an upload; without, the machine owner's code."""
    agent = Player.find(name) or directory.create_player(name, Player.Type.AGENT, by)
    if not agent.is_agent or (by and not by.owns(agent.owner_id)):
        raise Refusal(f"There is already a player named {quoted(agent.name)}. Choose another name.")
    last = latest(Player.objects.select_for_update().get(pk=agent.pk))
    if last and (last.digest, last.uploaded) == (bundle.digest, bool(by)):
        return last
    return store(bundle, origin, bool(by), agent, last.number + 1 if last else 1)


def names_a_file(text: str) -> bool:
    """Whether a command's PLAYER, which is no player's name, is meant as FILE or FILE:Class."""
    path = bundles.split_class(text)[0]
    return bundles.is_python(path) or archives.is_named_as_archive(path) or "/" in path


def add_file(text: str, game: RuleSet) -> Player:
    """The agent for FILE or FILE:Class, named after it. The same path is the same player, whose versions follow it."""
    path, class_name = bundles.split_class(text)
    bundle = bundles.from_path(path, class_name)
    origin = printable(f"{Path(path).resolve()}:{class_name}".rstrip(":"))
    check_loads(bundle, game)
    made = Player.objects.filter(owner=None, agent_versions__origin=origin, agent_versions__number=1)
    wanted = made_valid(class_name or Path(path).resolve().stem.removesuffix(".tar")) or "agent"
    names = FreeNames(Player.objects.values_list("key", flat=True))
    name = next((each.name for each in made if names.could_give(wanted, each.name)), None) or names.take(wanted)
    add(name, bundle, origin)
    return Player.named(name)


def uploads_are_on() -> bool:
    return SiteSettings.objects.filter(agent_uploads=True).exists()


def switch_uploads(on: bool) -> None:
    if on:
        sandbox.require("Uploaded agents run only in the sandbox")
    SiteSettings.objects.update_or_create(pk=1, defaults={"agent_uploads": on})


def check_upload(by: Account) -> None:
    """Count an upload, and refuse it if they may make none now."""
    if not uploads_are_on():
        raise Refusal("Uploads of agents are off on this site. An Admin can turn them on, on the People page.")
    if rate_limits.wait_for(f"agents:{by.pk}", UPLOADS_AN_HOUR, 3600):
        raise Refusal(f"You have uploaded {UPLOADS_AN_HOUR} agents in an hour, which is the limit. Wait a little.")


def read_upload(file: UploadedFile, by: Account) -> Bundle:
    check_upload(by)
    return bundles.from_file(file.name or "", file.read(bundles.MAX_BYTES + 1))
