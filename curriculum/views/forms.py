"""The Curriculum tab's form, and the small forms of its pending items."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from django import forms
from django.db import transaction

from common.errors import Refusal
from common.web import Form, Suggesting
from curriculum.models import Lesson
from curriculum.study import coaching, lessons
from curriculum.study.matchups import Matchup, matchups
from games.models import RuleSet
from players import directory
from players.ai.algorithms import all_sliders
from players.forms import OPTIONS, AiForm
from players.models import Account, Player
from tournaments.models import Tournament


class FilterForm(Form):
    """Which kinds of a pending item's matches to study."""

    only_anomalies = forms.BooleanField(required=False, label="Only anomalies")
    since = forms.DateField(required=False, label="From", widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    until = forms.DateField(required=False, label="To", widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))

    def __init__(self, data: Any, lesson: Lesson) -> None:
        prefix = f"item{lesson.pk}"
        initial = {field: getattr(lesson, field) for field in self.base_fields}
        # An item that was added after the page was drawn is not in what the page sent.
        super().__init__(data if data and prefix in data else None, prefix=prefix, initial=initial)
        self.lesson = lesson

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", "This is before the first day.")


class ItemForm(FilterForm):
    """A pending item's filters, and how many matches to study of each matchup that passes them."""

    def __init__(self, data: Any, lesson: Lesson, listed: list[Matchup]) -> None:
        super().__init__(data, lesson)
        self.matchups = listed
        for matchup in listed:
            count = min(lesson.limits.get(matchup.key, matchup.matches), matchup.matches)
            self.fields[matchup.key] = forms.IntegerField(
                label=matchup.words,
                min_value=0,
                max_value=matchup.matches,
                initial=count,
                required=False,
                show_hidden_initial=True,
                error_messages=dict.fromkeys(
                    ("invalid", "min_value", "max_value"), f"Enter a whole number from 0 to {matchup.matches:,}."
                ),
            )
            names = self.add_prefix(matchup.key), self.add_initial_prefix(matchup.key)
            if self.is_bound and data.get(names[0]) == data.get(names[1]):  # left alone, it follows the total
                data[names[0]] = data[names[1]] = str(count)

    def is_narrowed(self) -> bool:
        lesson = self.lesson
        return bool(lesson.limits or lesson.since or lesson.until or lesson.only_anomalies)

    def counts(self) -> Iterator[tuple[forms.BoundField, int]]:
        return ((self[matchup.key], matchup.matches) for matchup in self.matchups)

    def save(self) -> None:
        given = self.cleaned_data
        limits = dict(self.lesson.limits)
        for matchup in self.matchups:
            if matchup.key in self.changed_data:
                limits[matchup.key] = None if given[matchup.key] == matchup.matches else given[matchup.key]
        limits = {key: limit for key, limit in limits.items() if limit is not None}
        lessons.narrow(self.lesson, limits=limits, **{field: given[field] for field in self.base_fields})


def item_forms(data: Any, items: Sequence[Lesson]) -> dict[int, ItemForm]:
    """Each pending item's form, by lesson, with totals under the filters that were sent. It changes `data`."""
    for item in items:
        if (filters := FilterForm(data, item)).is_valid():
            for field, value in filters.cleaned_data.items():
                setattr(item, field, value)
    by_item = matchups(items) if items else {}
    return {item.pk: ItemForm(data, item, by_item[item.pk]) for item in items}


class CurriculumForm(AiForm):
    tournament = forms.CharField(label="Add a tournament to study", required=False, widget=Suggesting("tournaments"))
    player = forms.CharField(
        label="Study a player",
        required=False,
        widget=Suggesting("players"),
        help_text="Curriculum adds all that an AI has studied. Experience adds every match that they played too.",
    )
    coach_game = forms.CharField(label="Game", required=False, widget=Suggesting("games"))
    coach_matches = forms.IntegerField(
        label="Matches in all",
        required=False,
        initial=coaching.SUGGESTED_MATCHES,
        min_value=1,
        max_value=coaching.MAX_MATCHES,
    )
    shared = forms.BooleanField(label="Others may fork it, export it and take its curriculum", required=False)
    seen = forms.JSONField(required=False, widget=forms.HiddenInput)  # what was stored when the page was drawn

    def __init__(self, data: Any, ai: Player, editable: bool) -> None:
        data = data.copy() if data else None
        super().__init__(data, ai, fixed=not editable or lessons.has_begun(ai))
        self.ai = ai
        self.initial["shared"] = ai.shared
        self.fields["continuous"].disabled = self.fields["teachers"].disabled = not editable
        open_items = list(ai.lessons.filter(selected=False).select_related("tournament")) if editable else []
        stored = [self[key] for key in ("name", "shared", "algorithm", *all_sliders(), *OPTIONS)]
        stored += [field for item in open_items for field in FilterForm(None, item)]
        self.initial["seen"] = {field.html_name: _as_sent(field.initial) for field in stored}
        self.changed_elsewhere = list(self._catch_up(data, stored)) if data else []
        self.items = item_forms(data, open_items)

    def _catch_up(self, data: Any, stored: list[forms.BoundField]) -> Iterator[str]:
        """Say what has changed since the page was drawn, and take the new value for each field that was left alone."""
        try:
            seen = dict(json.loads(data.get("seen", "{}")))
        except (TypeError, ValueError, RecursionError):
            seen = {}
        data["seen"] = json.dumps(self.initial["seen"])
        for field in (each for each in stored if each.html_name in seen):
            name = field.html_name
            now = _as_sent(field.initial)
            sent = data.get(name, seen[name] if field.field.disabled else "")
            if now not in (seen[name], sent):
                data[name] = now if sent == seen[name] else sent
                yield f"“{field.label}” is now {now or 'off'}."
            elif field.field.disabled and sent != now:
                yield f"“{field.label}” stays {now}, as learning has begun."

    def clean(self) -> None:
        super().clean()
        if self.changed_elsewhere:
            self.add_error(
                None,
                f"{self.ai} was changed elsewhere after this page was opened. {' '.join(self.changed_elsewhere)} "
                "Nothing was saved. Check the values below, and press the button again.",
            )

    @transaction.atomic
    def save(self, action: str, by: Account) -> bool:
        """Save all of it, or none. Something typed in a box is added whichever button was pressed."""
        items = [item for item in self.items.values() if item.is_bound and action != f"remove:{item.lesson.pk}"]
        if not all([self.is_valid(), *(item.is_valid() for item in items)]):
            return False
        ai = Player.objects.get(pk=self.ai.pk)
        given = self.cleaned_data
        Player.objects.filter(pk=ai.pk).update(shared=given["shared"])
        with self.blaming("name"):
            directory.rename(ai, given["name"])
        with self.blaming("algorithm"):
            if self.settings != ai.settings:
                lessons.change_settings(ai, self.settings)
            lessons.change_options(ai, **self.options())
        for item in items:
            with self.blaming(None):
                item.save()
        with self.blaming("tournament"):
            if given["tournament"] or action == "add-tournament":
                added = lessons.add(ai, [Tournament.named(_typed(given["tournament"], "a tournament"))], by=by)
                _check_added(added, asked=action == "add-tournament")
        with self.blaming("player"):
            if action == "add-curriculum":
                _check_added(lessons.add(ai, curricula=[directory.ai_named(_typed(given["player"], "an AI"))], by=by))
            elif given["player"] or action == "add-player":
                added = lessons.add(ai, players=[Player.named(_typed(given["player"], "a player"))], by=by)
                _check_added(added, asked=action == "add-player")
        with self.blaming("coach_game"):
            if action == "train":
                game = RuleSet.named(_typed(given["coach_game"], "a game"))
                coaching.begin(ai, game, given["coach_matches"] or coaching.SUGGESTED_MATCHES)
        transaction.set_rollback(bool(self.errors))
        return not self.errors


def _as_sent(value: object) -> str:
    """A field's value as a browser sends it."""
    return "on" if value is True else str(value or "")


def _typed(name: str, what: str) -> str:
    if not name:
        raise Refusal(f"Choose {what} first.")
    return name


def _check_added(added: list[Lesson], asked: bool = True) -> None:
    if asked and not added:
        raise Refusal("That is pending already.")
