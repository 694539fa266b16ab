import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import Refusal
from common.files import decode, workbooks
from common.files.sheets import read_rows, sheet_text, split
from common.names import checked_name, made_valid
from tests.workbooks import workbook

NAMES = """Ann;Zoë;José Müller;Åsa Öberg;Søren Kjær;Þór Guðmundsson;João Conceição;O’Neil;ÉLODIE CÔTÉ;Weiß;Éé Àà;é;
Š. Žiga;Çağla Şahin;Łukasz Wałęsa;Nguyễn Thị Hồng;王小明;Иван;محمد علي;Γιώργος;김민준;अर्जुन;😀""".replace(
    "\n", ""
).split(";")
SHORT_FILES = [
    "a@b.org,{}",
    "{},ab@c.org\n",
    "email;name\nann@example.org;{0}\nbo@example.org;{0}",
    "game,matches,player1,player2\nAchi,5,{},Random",
    '{{"name":"{}","family":"line","rules":{{}}}}',
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_short_files_are_read_in_each_encoding(encoding):
    texts = [form.format(name) for form in SHORT_FILES for name in NAMES]
    texts = [text for text in texts if text.encode(encoding, "ignore").decode(encoding) == text]
    assert [decode(text.replace("\n", "\r\n").encode(encoding)) for text in texts] == texts


@given(st.text(st.characters(exclude_categories=["C"])))
def test_utf_8_is_never_taken_for_anything_else(text):
    assert decode(f"email,{text}".encode()) == f"email,{text}"


@pytest.mark.parametrize("data", [b"game,matches\nAc\0hi,25", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(Refusal, match="not a text file"):
        decode(data)


@given(st.text())
def test_a_name_made_valid_is_valid(text):
    assert not (name := made_valid(text)) or checked_name(name) == name


def test_a_workbook_gives_its_open_sheet_with_its_row_numbers():
    rows = [["A title\non two lines"], [], ["i", "j"], [1.0, 'say "a,\tb"'], [None, 2.5]]
    expected = [(4, {"i": "1", "j": 'say "a,\tb"'}), (5, {"i": "", "j": "2.5"})]
    for data in (workbook(rows, [["notes"]]), workbook([["notes"]], rows, active=1), workbook([], rows)):
        assert read_rows(sheet_text(data), ("i", "j")) == expected


@settings(max_examples=25)
@given(st.lists(st.lists(st.text("a1 ,;\t\"'é|", max_size=5), max_size=4), max_size=4))
def test_a_workbooks_cells_come_through_as_they_are(rows):
    found = [(number, [*filter(None, cells)]) for number, cells in split(sheet_text(workbook(rows)), "\t")]
    filled = [(number, [cell.strip() for cell in cells if cell.strip()]) for number, cells in enumerate(rows, 1)]
    assert found == [row for row in filled if row[1]]


def repacked(data, change):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith("sheet1.xml") else old.read(name))
    return out.getvalue()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda xml: xml + b" " * workbooks.MAX_UNPACKED, "when unpacked"),
        (lambda xml: xml.replace(b'<row r="1"', b'<row r="999999999"'), "more than 100,000 rows"),
        (lambda xml: xml[:-30], "damaged"),
        (lambda xml: b'<!DOCTYPE x [<!ENTITY a "b">]>' + xml, "damaged"),
    ],
)
def test_a_workbook_that_is_too_large_or_damaged_is_refused(change, reason):
    with pytest.raises(Refusal, match=reason):
        sheet_text(repacked(workbook([["a"]]), change))


def test_a_workbook_that_understates_its_size_is_read_whole():
    data = repacked(workbook([["a", "b"], ["c", "d"]]), lambda xml: xml.replace(b"A1:B2", b"A1"))
    assert workbooks.read_cells(data) == [["a", "b"], ["c", "d"]]


def test_an_old_workbook_is_refused_with_the_remedy():
    with pytest.raises(Refusal, match=r"Save it as \.xlsx"):
        sheet_text(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500))


def test_fowl_play_states_can_come_in_a_workbook(command, tmp_path):
    (tmp_path / "states.xlsx").write_bytes(workbook([[*"ijkwc"], [3, 4, 1, 0, 1]]))
    from_file = command("fowlplay", "value", "--file", tmp_path / "states.xlsx", "--json")
    assert from_file == [command("fowlplay", "value", 3, 4, 1, 0, 1, "--json")]
