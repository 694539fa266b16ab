"""The form for an AI's name and settings."""

import functools
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from django import forms

from common.names import MAX_NAME
from common.web import Form
from common.web.tags import plain
from games.models import RuleSet
from players.ai.algorithms import (
    ALGORITHMS,
    DEFAULT_ALGORITHM,
    STRONGEST,
    all_parameters,
    all_sliders,
    checked_settings,
)
from players.ai.settings import PLAY, Settings
from players.models import Player

OPTIONS = ("continuous", "teachers", "tune_curriculum", "tune_game")
_MANUAL = "Keep manual settings"
_written = functools.partial(plain, digits=15)


class SliderField(NamedTuple):
    field: forms.BoundField
    stops: str  # JSON: the values that the slider moves between
    defaults: str  # JSON: its default under each algorithm that has it
    shown: bool


class AiForm(Form):
    coming = ("Introvert", "Empath", "Curious")  # shown disabled
    name = forms.CharField(max_length=MAX_NAME, help_text="Letters of any script, without spaces.")
    algorithm = forms.ChoiceField(
        choices=lambda: [(key, algorithm.label) for key, algorithm in ALGORITHMS.items()],
        initial=DEFAULT_ALGORITHM,
        help_text="The method that it learns by. The default is a good choice; the neural network can grow strongest.",
    )
    continuous = forms.ChoiceField(
        label="Continuous learning",
        choices=Player.Continuous,
        required=False,
        help_text="Whether it studies each match that it plays, or each that it loses. This can change at any time.",
    )
    teachers = forms.ChoiceField(label="Who may teach it", choices=Player.Teachers, required=False)
    tune_curriculum = forms.ChoiceField(
        label="Curriculum tuning",
        choices=[("", _MANUAL), ("on", "Tune to curriculum")],
        required=False,
        help_text="Before its first lesson, it looks for the algorithm's best slider values.",
    )
    tune_game = forms.ChoiceField(
        label="Rules tuning",
        choices=lambda: [("", _MANUAL), *((name, f"{name} Tuned") for name in RuleSet.names())],
        required=False,
        help_text="Once it has studied that game, it looks for the personality that plays it best.",
    )

    def __init__(self, data: Any = None, ai: Player | None = None, fixed: bool = False) -> None:
        settings = ai.settings if ai else checked_settings()
        row = ai or Player()
        initial = {
            "name": row.name,
            "algorithm": settings.algorithm,
            "tune_curriculum": "on" if row.tune_curriculum else "",
        }
        initial |= {"continuous": row.continuous, "teachers": row.teachers, "tune_game": str(row.tune_game or "")}
        super().__init__(data, initial=initial)
        for key, slider in all_sliders().items():
            self.fields[key] = forms.DecimalField(
                label=slider.label,
                help_text=slider.hint,
                initial=_written(settings.sliders.get(key, slider.default)),
                required=False,
                widget=forms.TextInput({"inputmode": "decimal"}),
            )
        for key in ("algorithm", "tune_curriculum", "tune_game", *all_sliders()):
            self.fields[key].disabled = fixed

    def clean(self) -> None:
        if (algorithm := self.cleaned_data.get("algorithm")) is None:
            return
        given = {}
        for key in all_sliders():
            if key not in (*ALGORITHMS[algorithm].sliders, *PLAY):
                self.errors.pop(key, None)  # it is hidden
            elif (value := self.cleaned_data.get(key)) is not None:
                with self.blaming(key):
                    checked_settings(algorithm, **{key: float(value)})
                    given[key] = float(value)
        self.settings: Settings = checked_settings(algorithm, **given)

    def options(self) -> dict[str, Any]:
        """The chosen `OPTIONS`, as fields of the player."""
        given = self.cleaned_data
        kept = {key: given[key] or self.initial[key] for key in ("continuous", "teachers")}
        game = RuleSet.named(given["tune_game"]) if given["tune_game"] else None
        return kept | {"tune_curriculum": bool(given["tune_curriculum"]), "tune_game": game}

    def parameters(self) -> Iterator[SliderField]:
        return map(self._slider, all_parameters())

    def personality(self) -> Iterator[SliderField]:
        return map(self._slider, PLAY)

    def _slider(self, key: str) -> SliderField:
        slider = all_sliders()[key]
        stops = sorted({notch for own in ALGORITHMS.values() for notch in own.sliders.get(key, slider).notches})
        defaults = {
            name: _written(algorithm.sliders.get(key, slider).default)
            for name, algorithm in ALGORITHMS.items()
            if key in (*algorithm.sliders, *PLAY)
        }
        shown = self["algorithm"].value() in defaults
        return SliderField(self[key], json.dumps([*map(_written, stops)]), json.dumps(defaults), shown)


class NewAiForm(AiForm):
    strongest = forms.BooleanField(
        required=False,
        help_text="A neural network that thinks ahead. It takes some minutes of practice to learn a game.",
        widget=forms.CheckboxInput({"data-settings": json.dumps(STRONGEST)}),
    )

    def clean(self) -> None:
        if self.cleaned_data.get("strongest") and self.cleaned_data.get("algorithm") != STRONGEST["algorithm"]:
            self.cleaned_data |= dict.fromkeys(all_parameters()) | STRONGEST  # the page's script would have set them
        super().clean()
