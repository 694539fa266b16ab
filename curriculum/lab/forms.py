from django import forms

from common.names import MAX_NAME
from common.seeds import MAX_SEED
from common.web import Form
from games.fowl.bot_kinds import TEMPERATURE
from games.fowl.compact_design import FUNCTIONS, MAX_BYTES, MIN_BYTES, TECHNIQUES
from games.fowl.rules import STANDARD


class CompactForm(Form):
    name = forms.CharField(max_length=MAX_NAME)
    technique = forms.ChoiceField(
        choices=[(key, each.label) for key, each in TECHNIQUES.items()],
        help_text=" ".join(f"{each.label}: {each.hint}" for each in TECHNIQUES.values()),
    )
    function = forms.ChoiceField(
        label="Function to approximate",
        choices=[(key, f"{key.title()}: {words}") for key, words in FUNCTIONS.items()],
    )
    size = forms.IntegerField(
        label="Size in bytes", initial=128, help_text=f"From {MIN_BYTES} to {MAX_BYTES:,}. Every fitted number counts."
    )
    seed = forms.IntegerField(
        required=False, min_value=0, max_value=MAX_SEED, help_text="Optional. The same seed gives the same player."
    )


class SoftmaxForm(Form):
    prefix = "softmax"
    name = forms.CharField(label="Opponent’s name", max_length=MAX_NAME)
    temperature = forms.FloatField(
        initial=TEMPERATURE.default, help_text=f"{TEMPERATURE.hint} At 0 it plays as Optimal."
    )


class DeckForm(Form):
    """The deck that a turn starts with."""

    wolves = forms.IntegerField(label="Wolves left", min_value=1, max_value=STANDARD.wolves)
    chickens = forms.IntegerField(label="Chickens left", min_value=0, max_value=STANDARD.chickens)
