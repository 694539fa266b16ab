"""Enrolling a class from a roster: CSV with the columns email, name and role."""

import re

from django.db import transaction

from common import sheets
from common.errors import Refusal
from common.names import name_key
from players import accounts
from players.models import Account

MAX_ROWS = 2_000


@transaction.atomic
def enrol_roster(text: str, by: Account) -> list[Account]:
    """Everyone on the roster, or nobody. A blank name or role leaves an existing account's as it is."""
    first_row = 0
    if "@" in (first := text.strip().partition("\n")[0]):  # pasted without a header
        delimiter = next((each for each in "\t;" if each in first), ",")
        text, first_row = f"{delimiter.join(('email', 'name', 'role'))}\n{text}", 1
    rows = sheets.read_rows(text, ("email",), ("name", "role"))
    if not 1 <= len(rows) <= MAX_ROWS:
        raise Refusal(f"A roster lists from 1 to {MAX_ROWS:,} people; this one has {len(rows):,}.")
    enrolled: list[Account] = []
    for number, row in rows:
        try:
            account, _ = accounts.enrol(row["email"], re.sub(r"\s+", "-", row["name"]) or None)
            if account in enrolled:
                raise Refusal(f"{account.email} is listed twice.")
            if row["role"]:
                accounts.change_role(account, name_key(row["role"]), by)
        except Refusal as refusal:
            raise Refusal(f"Row {number - first_row}: {refusal}") from None
        enrolled.append(account)
    return enrolled
