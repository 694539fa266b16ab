"""The form for an AI's name and settings."""

import json
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from django import forms

from common.names import MAX_NAME
from common.web import Form
from players.ai.algorithms import ALGORITHMS, DEFAULT_ALGORITHM, all_parameters, all_sliders, checked_settings
from players.ai.settings import PERSONALITY, Settings
from players.models import Player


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
        help_text="The scikit-learn classifier that it learns with. All but Naive Bayes average their weights.",
    )

    def __init__(self, data: Any = None, ai: Player | None = None, fixed: bool = False) -> None:
        settings = ai.settings if ai else checked_settings()
        super().__init__(data, initial={"name": ai.name if ai else "", "algorithm": settings.algorithm})
        for key, slider in all_sliders().items():
            self.fields[key] = forms.DecimalField(
                label=slider.label,
                help_text=slider.hint,
                initial=_plain(settings.sliders.get(key, slider.default)),
                required=False,
                widget=forms.TextInput({"inputmode": "decimal"}),
            )
        for key in ("algorithm", *all_sliders()):
            self.fields[key].disabled = fixed

    def clean(self) -> None:
        if (algorithm := self.cleaned_data.get("algorithm")) is None:
            return
        given = {}
        for key in all_sliders():
            if key not in (*ALGORITHMS[algorithm].sliders, *PERSONALITY):
                self.errors.pop(key, None)  # it is hidden
            elif (value := self.cleaned_data.get(key)) is not None:
                with self.blaming(key):
                    checked_settings(algorithm, **{key: float(value)})
                    given[key] = float(value)
        self.settings: Settings = checked_settings(algorithm, **given)

    def parameters(self) -> Iterator[SliderField]:
        return map(self._slider, all_parameters())

    def personality(self) -> Iterator[SliderField]:
        return map(self._slider, PERSONALITY)

    def _slider(self, key: str) -> SliderField:
        slider = all_sliders()[key]
        stops = sorted({round(slider.high * step / 10, 6) for step in range(11)} | {slider.default})
        defaults = {
            name: _plain(algorithm.sliders.get(key, slider).default)
            for name, algorithm in ALGORITHMS.items()
            if key in (*algorithm.sliders, *PERSONALITY)
        }
        shown = self["algorithm"].value() in defaults
        return SliderField(self[key], json.dumps([*map(_plain, stops)]), json.dumps(defaults), shown)


def _plain(value: float) -> str:
    """0.00003, not 3e-05."""
    return format(Decimal(repr(value)).normalize(), "f")
