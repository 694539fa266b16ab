"""A class's download, from its files to a gradebook that goes back."""

import csv
import io
import shlex

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

import games
from common.errors import Refusal
from games.models import save_rule_set
from players.policies.moves import unpack
from tests.agents.writing import sandboxed, source, zipped
from tests.contests.classroom import Classroom
from tests.helpers import drain
from tournaments.contests import likeness
from tournaments.contests.class_lists import read_class_list
from tournaments.contests.downloads import entering, items, layouts
from tournaments.models import Contest, ContestMatch, Entry

LEFT = source("return position.moves[0]")
WITH_HELPER = source("return pick(position.moves)", "from utils import pick")
HELPER = "def pick(moves):\n    return moves[len(moves) // 2]\n"
WORKSHEET = """Identifier,"Full name","Email address",Status,Group,Grade,"Maximum Grade","Last modified (grade)"
"Participant 11","Zoë Lee",zoe@example.org,Submitted,Red,,20.00,-
"Participant 12","Bo Ray",bo@example.org,Submitted,Red,,20.00,-
"Participant 13","=Cy Orr",cy@example.org,Submitted,Blue,,20.00,-
"Participant 14","Di Fox",di@example.org,"No submission",Green,,20.00,-
"""
CANVAS_GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (77)
    Points Possible,,,,,10
"Lee, Zoë",301,s1,zlee,AI 1,9
"Ray, Bo",302,s2,bray,AI 1,
"""
CANVAS_GROUPS = """name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"Lee, Zoë",301,s1,zlee,AI 1,Group 1,5,
"Ray, Bo",302,s2,bray,AI 1,Group 1,5,
"""


def understood(files, *rosters):
    """By the names of its students, each hand-in's files."""
    reading = entering.understand(Contest(), items.in_archive(zipped(files)), [*map(read_class_list, rosters)])
    return {" & ".join(each["students"]): each for each in reading.summary()["hand_ins"]}


def rows_of(data):
    assert data.startswith("\N{BYTE ORDER MARK}".encode())
    return [*csv.DictReader(io.StringIO(data.decode("utf-8-sig")))]


MOODLE = {
    "Zoë Lee_11_assignsubmission_file_/agent.py": LEFT,
    "Zoë Lee_11_assignsubmission_onlinetext_/onlinetext.html": "<p>Here</p>",
    "Bo Ray_12_assignsubmission_file_/homework.zip": zipped({"hw/mine.py": WITH_HELPER, "hw/utils.py": HELPER}),
}
CANVAS = {
    "leezoë_301_9001_agent-1.py": LEFT,
    "leezoë_301_9002_report.pdf": "%PDF",
    "raybo_LATE_302_9003_agent-2.py": WITH_HELPER,
    "raybo_LATE_302_9004_utils-2.py": HELPER,
}
DOWNLOADS = {
    "Moodle": MOODLE,
    "Moodle 4": {name.replace("_/", "/"): data for name, data in MOODLE.items()},
    "Moodle with no folders": {name.replace("_/", "_"): data for name, data in MOODLE.items()},
    "Moodle in capitals": {name.upper().replace("UTILS", "utils"): data for name, data in MOODLE.items()},
    "Moodle, wrapped, with strays": {f"a/b/{name}": data for name, data in (MOODLE | {"marks.csv": "x"}).items()},
    "Moodle's zip in a zip": {"AI-HW4-7.zip": zipped(MOODLE), "notes.txt": "x"},
    "Canvas": CANVAS,
    "an older Canvas": {
        name.replace("LATE", "late").replace("raybo", "ray--bo"): data for name, data in CANVAS.items()
    },
    "by name": {"Lee, Zoe.py": LEFT, "bo_ray/mine.py": WITH_HELPER, "bo_ray/utils.py": HELPER, "bo_ray_report.pdf": ""},
    "by login": {"class/zoe.py": LEFT, "class/zoe.pdf": "", "class/bo@example.org.zip": zipped({"a.py": LEFT})},
}


@pytest.mark.parametrize("layout", DOWNLOADS)
def test_each_layout_gives_one_agent_for_each_student(layout):
    found = understood(DOWNLOADS[layout], "name,email\nZoë Lee,zoe@example.org\nBo Ray,bo@example.org")
    assert {name: (len(each["agents"]), each["note"]) for name, each in found.items()} == {
        "Zoë Lee": (1, None),
        "Bo Ray": (1, None),
    }


@pytest.mark.parametrize(
    ("given_names", "code", "names"),
    [
        (["agent-1.py", "utils-3.py"], "", ["agent.py", "utils.py"]),
        (["agent (1).py", "net-0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f.tar.gz"], "", ["agent.py", "net.tar.gz"]),
        (["technique-1.py", "technique-2.py"], "", ["technique-1.py", "technique-2.py"]),
        (["agent.py", "layer-1-1.npy"], "open('layer-1.npy')", ["agent.py", "layer-1.npy"]),
        (["a.py", "utils-1.py", "utils-2.py"], "import utils", ["a.py", "utils-1.py", "utils.py"]),
    ],
)
def test_renumbered_files_get_their_names_back(given_names, code, names):
    files = {f"ann_1_{upload}_{name}": code for upload, name in enumerate(given_names, 100)}
    assert understood(files)["ann"]["files"] == names


def test_a_hand_in_with_no_agent_is_a_row_with_the_reason():
    files = CANVAS | {
        "orrcy_303_text.html": "<p>Sorry</p>",
        "foxdi_304_9005_hw.zip": "PK\3\4",
        "anon_aB3xZ_9_a.py": LEFT,
    }
    found = understood(files)
    assert "text.html" in found["orrcy"]["problem"] and "damaged" in found["foxdi"]["problem"]
    assert [name for name, each in found.items() if each["agents"]] == ["anon_aB3xZ", "leezoë", "raybo"]
    assert [name for name, each in found.items() if each["late"]] == ["raybo"]


def test_files_that_only_look_like_canvas_stay_apart():
    assert [*understood({"hw_1_2_ann.py": LEFT, "hw_1_2_bo.py": LEFT})] == ["hw_1_2_ann", "hw_1_2_bo"]


def test_namesakes_are_told_apart_by_number_or_not_at_all():
    files = {f"Ann Lee_{number}_assignsubmission_file_/a.py": LEFT for number in (11, 12)}
    by_name = understood(files, "name,email\nAnn Lee,a1@example.org\nAnn Lee,a2@example.org")
    assert [*by_name] == ["Ann Lee (11)", "Ann Lee (12)"] and "name is shared" in by_name["Ann Lee (11)"]["note"]
    worksheet = "Identifier,Full name\nParticipant 12,Ann Lee\nParticipant 11,Ann Lee"
    reading = entering.understand(Contest(), items.in_archive(zipped(files)), [read_class_list(worksheet)])
    assert [each.students[0].details["moodle_id"] for each in reading.hand_ins] == ["11", "12"]


def test_a_groups_number_is_not_taken_for_a_participants():
    found = understood({"Purple_13_assignsubmission_file/a.py": LEFT}, WORKSHEET)
    assert "matches nobody" in found["Purple"]["note"]


PAIR = "name,email,{}\nZoë Lee,zoe@example.org,Red\nBo Ray,bo@example.org,Red"


@pytest.mark.parametrize(
    ("names", "rosters"),
    [
        (["Red_13_assignsubmission_file/a.py"], [WORKSHEET]),
        (["Red_13_assignsubmission_file/a.py"], [PAIR.format("Groups")]),
        ([f"Red-{who}_assignsubmission_file_/a.py" for who in ("Zoë Lee_11", "Bo Ray_12")], [WORKSHEET]),
        ([f"Red-{who}_assignsubmission_file_/a.py" for who in ("Zoë Lee_11", "Bo Ray_12")], [PAIR.format("Group")]),
        (["group1_302_9001_a.py"], [CANVAS_GRADEBOOK, CANVAS_GROUPS]),
        (["bo.py"], [PAIR.format("Team")]),
        (["zoe+bo.py"], [PAIR.format("Notes")]),
    ],
)
def test_a_team_has_one_entry(names, rosters):
    found = understood(dict.fromkeys(names, LEFT), *rosters)
    assert {name: len(each["agents"]) for name, each in found.items()} == {"Zoë Lee & Bo Ray": 1}


def test_a_tutorial_group_is_no_team():
    assert [*understood({"bo.py": LEFT}, PAIR.format("Groups"))] == ["Bo Ray"]
    assert 'head the column "team"' in read_class_list(PAIR.format("Groups")).warnings[0]


@pytest.mark.parametrize("word", ["-", "None", "n/a", "No group"])
def test_students_with_no_team_are_not_one(word):
    assert [*understood({"bo.py": LEFT}, PAIR.format("Team").replace("Red", word))] == ["Bo Ray"]


def test_a_row_made_for_a_hand_in_gives_way_to_its_students(cast):
    contest = Classroom(cast["owner"]).contest

    def enter(code, *rosters):
        top = items.in_archive(zipped({"Red_1_assignsubmission_file/a.py": code, "x+y.py": LEFT}))
        reading = entering.understand(contest, top, [*map(read_class_list, rosters)])
        entering.enter(reading, uploaded=True)
        return reading.hand_ins[0].note

    assert (enter(LEFT), enter(LEFT), enter(source())) == ("", "", "It takes the place of hand-in 1.")
    assert [each.name for each in contest.students.all()] == ["Red", "x", "y"]
    enter(LEFT, PAIR.format("Team"))
    assert [each.name for each in contest.students.all()] == ["x", "y", "Zoë Lee", "Bo Ray"]
    assert contest.entries.exclude(student=None).count() == 2


def test_a_download_past_its_limits_is_refused(monkeypatch):
    monkeypatch.setattr(items, "LIMITS", items.LIMITS._replace(unpacked_bytes=1 << 20))
    with pytest.raises(Refusal, match="limit for a class's hand-ins"):
        understood({"ann.py": "#" * (2 << 20)})
    inner = zipped({"agent.py": LEFT, "table.bin": bytes(600_000)})
    with pytest.raises(Refusal, match="limit for a class's hand-ins"):
        understood({"ann.zip": inner, "bo.zip": inner})
    with pytest.raises(Refusal, match="at most 500 students"):
        understood({f"s{number}.py": "" for number in range(501)})


@given(st.sets(st.text("ab1_- .()+", min_size=1, max_size=12).map(lambda name: f"x{name}"), min_size=1, max_size=5))
def test_every_file_is_somebodys_or_is_said_to_be_passed_over(names):
    grouping = layouts.group(items.in_archive(zipped(dict.fromkeys(names, ""))))
    placed = [item.name for hand_in in grouping.hand_ins for _, item in hand_in.parts]
    assert sorted(placed + grouping.passed_over) == sorted(names)


def test_the_same_code_is_known_under_other_names():
    def digest(text):
        return likeness.code_digest({"agent.py": text.encode()})

    code = "def best(moves):\n    return min(moves)\n"
    assert digest(code) == digest('def pick(xs):\r\n  """Mine."""\r\n  return min( xs )  # all mine')
    assert digest(code) != digest(code.replace("min", "max"))


@sandboxed
def test_a_moodle_download_goes_back_as_a_worksheet(command, tmp_path):
    crasher = source("1 / 0").replace("Mine", "Broken")
    files = {
        "Red_13_assignsubmission_file/hw.zip": zipped({"a.py": crasher, "b.py": LEFT, "report.pdf": "%PDF" * 999}),
        "Blue_11_assignsubmission_file/agent.py": LEFT + "#" * 999,
    }
    (download := tmp_path / "hw4.zip").write_bytes(zipped(files))
    (tmp_path / "sheet.csv").write_text(WORKSHEET, encoding="utf-8-sig")
    options = "--roster", tmp_path / "sheet.csv", "--grades", tmp_path / "out.csv", "--max-bytes", 900
    assert "Nothing from: Di Fox." in command("contest", "Connect4", download, *options, "--dry-run")
    assert not Contest.objects.exists()
    red, blue = command("contest", "Connect4", download, *options, "--against", "Random", "--json")["standings"]
    assert (red["members"], red["agent"], red["bytes"]) == (["Zoë Lee", "Bo Ray"], "b.py", len(crasher + LEFT))
    assert [other["agent"] for other in red["other_agents"]] == ["a.py"] and 0 < red["seconds_a_move"] < 1
    assert (blue["rank"], blue["matches"]) == (2, 0) and "allows 900" in blue["problem"]
    points = str(round(20 * red["score"], 2))
    rows = rows_of((tmp_path / "out.csv").read_bytes())
    assert [(row["Identifier"], row["Full name"], row["Grade"], row["Maximum Grade"]) for row in rows] == [
        ("Participant 11", "Zoë Lee", points, "20"),
        ("Participant 12", "Bo Ray", points, "20"),
        ("Participant 13", "'=Cy Orr", "0.0", "20"),
        ("Participant 14", "Di Fox", "", "20"),
    ]
    assert "Last modified (grade)" in rows[0] and rows[0]["bytes"] == str(red["bytes"])


@sandboxed
def test_two_techniques_at_fowl_play_are_marked_by_the_better_exact_chance(command, tmp_path):
    save_rule_set("Short", "fowl", {"goal": 12, "chickens": 10, "wolves": 3})
    player = "class {}(FowlPlayPlayer):\n    def will_draw(self, i, j, k, w, c):\n        return k < {}\n"
    code = "from games import FowlPlayPlayer\n" + player.format("Greedy", 12) + player.format("Careful", 3)
    (tmp_path / "ann.py").write_text(code)
    (tmp_path / "bo.py").write_text(source(top="import players.policies.catalogue"))
    options = "-n", 2, "--grades", tmp_path / "out.csv", "--points", 10, "--json"
    ann, bo = command("contest", "Short", tmp_path, *options)["standings"]
    assert ann["agent"] == "ann.py:Careful" and ann["exact"] > ann["other_agents"][0]["exact"] and bo["problem"]
    assert [row["points"] for row in rows_of((tmp_path / "out.csv").read_bytes())] == [
        str(round(20 * ann["exact"], 2)),
        "0.0",
    ]


@sandboxed
@pytest.mark.slow
def test_copies_are_pointed_out(command, tmp_path):
    (tmp_path / "ann.py").write_text(LEFT)
    (tmp_path / "bo.py").write_text(LEFT.replace("Mine", "Other") + "# mine\n")
    (tmp_path / "cy.py").write_text(source("return next(iter(position.moves))"))
    (tmp_path / "di.py").write_text(source("return position.moves[-1]"))
    (tmp_path / "ed.py").write_text(source("if len(position.history) > 2: 1 / 0"))
    printed = command("contest", "Connect4", tmp_path, "-n", 4, "--opening", 0)
    assert "layout: ann, bo.\nThe same moves in every match: ann, bo, cy.\n" in printed + "\n"
    assert printed.index("di: plays di.py") < printed.index("time a move")


@sandboxed
@pytest.mark.slow
def test_a_canvas_download_on_the_site_and_a_later_one(cast):
    room = Classroom(cast["owner"], game="Connect4", takes="agents", points=50, pair=2)

    def upload(files):
        room.teacher.open(f"{room.address}download/")
        roster = SimpleUploadedFile("grades.csv", CANVAS_GRADEBOOK.encode())
        return room.teacher.press("Read the download", file=SimpleUploadedFile("s.zip", zipped(files)), roster=roster)

    assert "has no hand-ins" in upload({}).text
    assert "Zoë Lee" in upload(CANVAS).text and not room.contest.students.exists()
    room.teacher.press("Enter these hand-ins")
    room.run_final()
    matches = set(ContestMatch.objects.filter(final=True).values_list("pk"))
    upload(CANVAS | {"orrcy_303_9009_agent.py": source()})
    room.teacher.press("Enter these hand-ins")
    room.run_final()
    assert matches < set(ContestMatch.objects.values_list("pk")) and room.contest.students.count() == 3
    assert not room.contest.downloads.exists()
    possible, *rows = rows_of(room.teacher.get(f"{room.address}grades.csv").getvalue())
    assert [*possible][:6] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Autumn Cup"]
    assert [*possible.values()][5:] == ["50"] + ["(read only)"] * (len(possible) - 6)
    assert {(row["Student"], row["ID"], row["late"]) for row in rows} == {
        ("Lee, Zoë", "301", ""),
        ("Ray, Bo", "302", "late"),
        ("orrcy", "303", ""),
    }
    assert all(float(row["Autumn Cup"]) == pytest.approx(50 * float(row["score"]), abs=0.01) for row in rows)


def test_teammates_share_their_hand_ins_and_their_mark(cast):
    roster = "email,team\nannika@example.org,Red\nbodil@example.org,red\ncato@example.org,"
    room = Classroom(cast["owner"], roster=roster)
    annika, bodil, cato = room.entered("Annika", "Bodil", "Cato")
    room.run_final()
    last = Entry.objects.get(student__email="bodil@example.org")
    assert last.number == 2 and room.contest.entries.filter(in_final=True).count() == 2
    assert [each.get(last.get_absolute_url()).status_code for each in (annika, bodil, cato)] == [200, 200, 403]
    assert "Annika &amp; Bodil" in annika.open(room.address).text and "Bodil" not in cato.open(room.address).text
    mark = room.grades()["Bodil"]["points"]
    assert room.grades()["Annika"]["points"] == mark != ""
    room.teacher.send(room.address, {"remove": last.student_id})
    assert (room.grades()["Annika"]["points"], room.grades()["Annika"]["problem"]) == (mark, "")


@sandboxed
def test_the_starter_plays_and_a_crash_can_be_replayed(cast):
    room = Classroom(cast["owner"], game="Connect4", takes="agents", max_bytes=2_000)
    annika = room.student("Annika")
    starter = annika.page.response.context["starter"]
    assert "agent check Connect4" in annika.page.text
    assert "allows 2,000" in room.hand_in(annika, "#" * 2_001).text and not room.contest.entries.exclude(student=None)
    room.hand_in(annika, starter.source)
    drain()
    assert '"badge success">works' in annika.open(room.address).text
    room.hand_in(annika, source("assert len(position.history) < 4"))
    drain()
    crash = ContestMatch.objects.filter(cause="crash").first()
    page = annika.get(crash.get_absolute_url())
    words = shlex.split(page.context["replay"])
    moves = words[words.index("--after") + 1 :]
    assert words[1:4] == ["agent", "check", "Connect4"] and len(moves) in (4, 5)
    assert games.start("Connect4").after(unpack(crash.moves)["move"]).history == moves
    assert f"The moves before it: {' '.join(moves)}." in page.text
    bodil = room.student("Bodil")
    room.run_final()
    assert "The moves before it" in room.teacher.open(room.address).text
    assert "AssertionError" in bodil.open(room.address).text and "The moves before it" not in bodil.page.text


@sandboxed
@pytest.mark.parametrize(("case", "count"), [("moodle", 2), ("canvas", 2), ("same-agent", 3)])
def test_the_shared_cases(command, reference, case, count):
    rows = command("contest", "Connect4", reference.parent / "cases/hand-ins" / case, "--against", "Random", "--json")
    assert [(row["problem"], row["forfeit_reason"]) for row in rows["standings"]] == [(None, None)] * count
    assert case != "same-agent" or {row["rank"] for row in rows["standings"]} == {1}
