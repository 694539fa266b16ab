import io
import json

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from common.errors import Refusal
from common.files import decode
from common.files.sheets import sheet_text
from tests.workbooks import workbook
from tournaments.running import planning
from tournaments.running.plan_files import read_plan

PLAN = "game,matches,player1,player2,player3,opening\nConnect4,10,Zoë,Random,,2\n3P-Notakto,1000,Random,Zoë,Random,\n"
SAVED = {
    "a workbook": workbook([[int(c) if c.isdigit() else c for c in line.split(",")] for line in PLAN.splitlines()]),
    "semicolons": PLAN.replace(",", ";").encode(),
    "tabs": PLAN.replace(",", "\t").encode(),
    "BOM": PLAN.encode("utf-8-sig"),
    "UTF-16": PLAN.encode("utf-16"),
    "UTF-16 without a mark": PLAN.encode("utf-16-be"),
    "Windows-1252": PLAN.encode("cp1252"),
    "decomposed accents": PLAN.replace("ë", "e\u0308").encode(),
    "CRLF": PLAN.replace("\n", "\r\n").encode(),
    "CR": PLAN.replace("\n", "\r").encode(),
    "capitals": PLAN.upper().encode(),
    "stray spaces": PLAN.replace(",", " ,\xa0").replace("player1", "Player 1").encode(),
    "empty rows": PLAN.replace("\n", "\n,,,\n\n").encode(),
    "a title": f'"Spring; cup" plan, by game\nsep=,\n{PLAN}'.encode(),
    "quotes": "\n".join('"' + line.replace(",", '","') + '"' for line in PLAN.splitlines()).encode(),
    "spreadsheet numbers": PLAN.replace("1000", "1 000").replace(",10,", ",10.0,").encode(),
    "an exponent": PLAN.replace("1000", "1.00E+03").encode(),
    "column order": "\n".join(",".join(line.split(",")[::-1]) for line in PLAN.splitlines()).encode(),
}


@pytest.fixture(autouse=True)
def zoe(command):
    command("ai", "create", "Zoë")


@pytest.mark.parametrize("way", SAVED)
def test_a_plan_reads_the_same_however_it_was_saved(way):
    sets = read_plan(sheet_text(SAVED[way]), pytest.fail)
    assert [(each.game.name, each.matches, [*map(str, each.players)], each.opening) for each in sets] == [
        ("Connect4", 10, ["Zoë", "Random"], 2),
        ("3P-Notakto", 1000, ["Random", "Zoë", "Random"], 0),
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        ("game,player1,player2\n", "lacks matches"),
        (PLAN.splitlines()[0], "no sets"),
        (PLAN.replace("Connect4", "Conect4"), 'Row 2: There is no game named "Conect4". Did you mean "Connect4"'),
        ("title\n\n" + PLAN.replace("Random,Zoë", "Randum,Zoë"), 'Row 5: .* Did you mean "Random"'),
        (PLAN.replace("1000", "1.000"), "Row 3: matches must be a whole number"),
        (PLAN.replace("1000", "1,000"), "Row 3"),
        (PLAN.replace(",10,", ",0,"), "Row 2: The number of matches"),
        (PLAN.replace("Random,,2", ",,2"), "Row 2: Connect4 is for 2 players, not 1"),
        (PLAN.replace("player3", "player2"), "player2 twice"),
    ],
)
def test_a_faulty_plan_names_the_row_and_the_cause(text, reason):
    with pytest.raises(Refusal, match=reason):
        read_plan(text)


def test_a_column_that_is_not_read_gets_a_warning_that_names_it(command, cast, tmp_path):
    file, out, errors = tmp_path / "plan.csv", io.StringIO(), io.StringIO()
    file.write_text("game,matches,player1,player2,Notes,,\nAchi,2,Random,Random,4,note,\n")
    call_command("tournament", file, command("token", "Trainer").strip(), "--json", stdout=out, stderr=errors)
    warnings = json.loads(out.getvalue())["warnings"]
    assert warnings == [
        'The column "Notes" is not known, and is ignored.',
        "Column 6 has no header, and is ignored.",
    ]
    assert errors.getvalue().splitlines() == [f"Warning: {each}" for each in warnings]


def test_a_full_plan_is_read_and_stored_in_few_queries():
    header, rows = PLAN.split("\n", 1)
    with CaptureQueriesContext(connection) as queries:
        sets = read_plan(f"{header}\n{rows * 500}")
        tournament = planning.create("Full", sets)
    assert len(queries) < 40 and planning.plan_of(tournament) == sets
    with pytest.raises(Refusal, match="this one has 1,002"):
        read_plan(f"{header}\n{rows * 501}")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.binary(max_size=12), st.integers(0, len(PLAN)))
def test_any_damage_gives_a_plan_or_a_refusal(noise, at):
    try:
        assert read_plan(decode(PLAN.encode()[:at] + noise + PLAN.encode()[at:]))
    except Refusal as refusal:
        assert "\n" not in str(refusal)
