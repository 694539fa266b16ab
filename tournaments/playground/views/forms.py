"""The forms for starting a match in the playground, and for taking a seat in one."""

import html
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString

from common.names import name_key, unknown
from common.web import Form, number_in
from games.models import RuleSet
from games.outcomes import MAX_PLAYERS
from players import directory
from players.models import Account, Player
from players.policies import catalogue
from tournaments.models import Augmentation
from tournaments.playground import levels, seating
from tournaments.playground.levels import Level

BY_LINK, GUEST = "*link", "*guest"  # no player's name has an asterisk
_OPPONENTS = {"opponent": "Opponent", "opponent2": "Second opponent", "opponent3": "Third opponent"}
_LEVELS = {f"*{level}": level for level in Level}
_SEATS = ("First", "Second", "Third", "Fourth")
_AUGMENTATIONS = {
    Augmentation.ALONE: "None: I play alone",
    Augmentation.DELEGATING: "It moves when I ask (Delegating)",
    Augmentation.REVIEWING: "It scores every move (Reviewing)",
    Augmentation.DEBATING: "It tries moves out with me (Debating)",
}


class _Option(NamedTuple):
    value: str
    words: str
    attributes: Mapping[str, Any] = {}


def _markup(option: _Option, chosen: str) -> str:
    attributes = dict(option.attributes)
    if option.value == chosen:
        attributes |= {"selected": True, "disabled": False, "hidden": False}
    written = flatatt(attributes) if attributes else ""
    return f'<option value="{html.escape(option.value)}"{written}>{html.escape(option.words)}</option>'


_Groups = Mapping[str, Sequence[_Option]]  # by heading


class _Select(forms.Select):
    """A list whose options can carry attributes. They are looked up only if it is drawn.

    Its value is always among them and enabled, even if it will be refused, or a browser would send another.
    """

    def __init__(self, groups: Callable[[], _Groups]) -> None:
        super().__init__()
        self.groups = groups

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        """Django renders a template for each option, which over a few hundred bots is most of the page's time."""
        chosen = str(value or "")
        groups = self.groups()
        listed = not chosen or any(each.value == chosen for group in groups.values() for each in group)
        parts = [] if listed else [_markup(_Option(chosen, chosen), chosen)]
        for heading, group in groups.items():
            options = "".join(_markup(each, chosen) for each in group)
            parts.append(f'<optgroup label="{heading}">{options}</optgroup>' if heading and options else options)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs or {}), SafeString("".join(parts)))


class SeatForm(Form):
    """Who someone plays as, and which bot is at their side."""

    def __init__(
        self, game: RuleSet, people: Sequence[Player], data: Any = None, initial: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(data, initial=dict(initial or {}))
        self.game = game
        self.people = {player.name: player for player in people}
        self.initial.setdefault("augmentation", "reviewing" if self.initial.get("adviser") else "alone")
        self.initial.setdefault("adviser", self._suggested)
        people_listed = [*(_Option(name, name) for name in self.people), _Option(GUEST, "A guest, unrated")]
        self._add("person", "You are", lambda: {"": people_listed})
        self._add("augmentation", "Help from a bot", lambda: {"": [_Option(*each) for each in _AUGMENTATIONS.items()]})
        self._add("adviser", "The bot at your side", lambda: self._bot_groups | {"Agents": []})

    @cached_property
    def _bots(self) -> list[Player]:
        return list(
            directory.bots().only("name", "key", "type", "owner", "pending", "relearning", "algorithm", "sliders")
        )

    def _suggested(self) -> str:
        return seating.suggested(self.game, self._bots)

    def _add(self, key: str, label: str, groups: Callable[[], _Groups]) -> None:
        self.fields[key] = forms.CharField(label=label, required=False, widget=_Select(groups))

    @cached_property
    def _bot_groups(self) -> dict[str, list[_Option]]:
        groups: dict[str, list[_Option]] = {"Built-in bots": [], "AIs": [], "Agents": []}
        for bot in self._bots:
            if bot.is_ai:
                ready = bot.kind.is_ready(self.game)
                words = bot.name if ready else f"{bot} (has pending curriculum)"
                groups["AIs"].append(_Option(bot.name, words, {} if ready else {"disabled": True}))
            elif bot.is_remote:
                if not bot.kind.unfit(self.game):
                    words = f"{bot} (remote, {'connected' if bot.connection.is_connected else 'away'})"
                    groups["Agents"].append(_Option(bot.name, words))
            elif bot.is_agent:
                groups["Agents"].append(_Option(bot.name, bot.name))
            else:
                unfit = dict.fromkeys(("hidden", "disabled"), bool(bot.kind.unfit(self.game)))
                groups["Built-in bots"].append(_Option(bot.name, bot.name, unfit | {"data-kind": bot.algorithm}))
        return groups

    def clean(self) -> None:
        given = self.cleaned_data
        wanted = given.get("person")
        self.person = None if wanted == GUEST else self.people.get(wanted or next(iter(self.people), ""))
        if wanted and wanted != GUEST and not self.person:
            self.add_error("person", str(unknown("player of yours", wanted, self.people)))
        augmentation = given.get("augmentation") or ("reviewing" if given.get("adviser") else "alone")
        if augmentation not in Augmentation.values:
            self.add_error("augmentation", str(unknown("augmentation", augmentation, Augmentation.values)))
            return
        self.augmentation = Augmentation(augmentation)
        self.adviser = None if augmentation == Augmentation.ALONE else self._bot("adviser")

    def _bot(self, field: str) -> Player | None:
        with self.blaming(field):
            bot = Player.named(self.cleaned_data.get(field) or self._suggested())
            directory.check_ready_for(bot, self.game, by_worker=field != "adviser")
            return bot
        return None


class MatchForm(SeatForm):
    def __init__(self, account: Account | None, data: Any = None, initial: Mapping[str, str] | None = None) -> None:
        games = RuleSet.best_known_first()
        game = RuleSet.called((data or initial or {}).get("game", "")) or games[0]
        super().__init__(game, account.humans() if account else [], data, initial)
        self.initial = {**dict.fromkeys(_OPPONENTS, f"*{levels.USUAL}"), **self.initial, "game": game.name}
        self._add("game", "Game", lambda: {"": [*map(self._game_option, games)]})
        self.fields["game"].required = True
        others = [_Option(name, f"{name}, at this screen") for name in self.people if len(self.people) > 1]
        others += [_Option(BY_LINK, "A friend, by link"), _Option(GUEST, "A guest, at this screen")]
        by_level = [_Option(value, f"Computer: {level.label}") for value, level in _LEVELS.items()]
        for key, label in _OPPONENTS.items():
            self._add(key, label, lambda: {"By how hard it is": by_level, "People": others} | self._bot_groups)
        seats = [_Option(str(seat), _SEATS[seat], {"data-needs": seat + 1}) for seat in range(MAX_PLAYERS)]
        self._add("seat", "You move", lambda: {"": [_Option("", "First or not, by lot"), *seats]})

    @classmethod
    def prefilled(cls, account: Account | None, wanted: Mapping[str, str]) -> "MatchForm":
        """The form with the choices that a link makes. Beside any that cannot be had, it says why."""
        form = cls(account, initial=wanted)
        if not (chosen := {name: wanted[name] for name in form.fields if wanted.get(name)}):
            return form
        if game := RuleSet.called(chosen.get("game", "")):
            chosen["game"] = game.name
        return cls(account, {name: form[name].value() for name in form.fields} | chosen)

    @classmethod
    def at_level(cls, account: Account | None, level: Level, sent: Mapping[str, Any]) -> "MatchForm":
        """The form as one press fills it in: the visitor moves first, against bots of a level."""
        return cls(account, {**sent, **dict.fromkeys(_OPPONENTS, f"*{level}"), "seat": "0"})

    def _game_option(self, game: RuleSet) -> _Option:
        """It carries what the page needs, to fit the rest of the form to the game."""
        unfit = " ".join(key for key, kind in catalogue.kinds().items() if kind.unfit(game.rules))
        suggested = seating.suggested(game, self._bots)
        facts = {"data-players": game.rules.players, "data-suggested": suggested, "data-unfit": unfit}
        return _Option(game.name, game.name if game.title == game.name else f"{game.title} ({game})", facts)

    def clean(self) -> None:
        with self.blaming("game"):
            if "game" in self.cleaned_data:
                if name_key(self.cleaned_data["game"]) != self.game.key:
                    self.game = RuleSet.named(self.cleaned_data["game"])
                super().clean()
                self.opponents = [self._opponent(key) for key in list(_OPPONENTS)[: self.game.rules.players - 1]]
                self.seat = number_in(self.cleaned_data.get("seat", ""))

    def _opponent(self, field: str) -> Player | str | None:
        wanted = self.cleaned_data.get(field, "")
        if wanted in _LEVELS:
            return levels.bot_at(_LEVELS[wanted], self.game)
        if wanted in (BY_LINK, GUEST):
            return GUEST if wanted == GUEST else None
        return self.people.get(wanted) or self._bot(field)
