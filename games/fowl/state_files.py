"""States that people list in a CSV file."""

from common.errors import Refusal
from common.files.sheets import read_rows, whole_number
from games.fowl.rules import STATE_COLUMNS, FowlRules


def read_states(rules: FowlRules, text: str) -> list[list[int]]:
    states = []
    for number, cells in read_rows(text, STATE_COLUMNS):
        try:
            states.append([whole_number(column, cells[column]) for column in STATE_COLUMNS])
            rules.check_state(*states[-1])
        except Refusal as refusal:
            raise Refusal(f"Row {number}: {refusal}") from None
    return states
