"""Sheets as people save them, and the `calibrate` command."""

import io
import json
import sys

import openpyxl
import pytest

import gameworks as gw
from gameworks.games.blackout.calibration.observer import write_sheet
from gameworks.games.blackout.calibration.result import calibrate
from gameworks.games.blackout.calibration.sheet import read_observer_sheet
from gameworks.games.blackout.calibration.tasks import TASKS, Attempt
from tests.wording import mentions

CLEAN = """player,task,load,result,roller,placer,count,game
Léa,recite,7.5,wrong,,,,1
Léa,answer,2,no_monkey,,,,
Bo,concert_feint,,ok,,,12,
Cy,blue,,lost,,Léa,,
Bo,monkey,,1180.5,Cy,,,
"""
ATTEMPTS = {
    Attempt("léa", "recite", 7.5, "wrong"): 1,
    Attempt("léa", "answer", 2, "no_monkey"): 1,
    Attempt("bo", "concert_feint", 0, "ok"): 12,
    Attempt("cy", "blue", 0, "lost", "", "léa"): 1,
    Attempt("bo", "monkey", 0, 1180.5, "cy"): 1,
}
FRENCH = CLEAN.replace(",", ";").replace(".", ",")


def workbook(*texts):
    def typed(cell):
        return float(cell) if cell[:1].isdigit() else cell or None

    book, content = openpyxl.Workbook(), io.BytesIO()
    for number, text in enumerate(texts, 1):
        sheet = book.create_sheet(f"Tab {number}")
        for line in text.splitlines():
            sheet.append([typed(cell) for cell in line.split(",")])
    book.save(content)
    return content.getvalue()


@pytest.fixture
def sheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "evening.csv"
    path.write_text(CLEAN, encoding="utf-8")
    return path


SAVED = {
    "clean": CLEAN.encode(),
    "semicolons and decimal commas": FRENCH.encode(),
    "quoted decimal commas": CLEAN.replace("7.5", '"7,5"').encode(),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "Windows-1252": FRENCH.replace("\n", "\r\n").encode("cp1252"),
    "title": f"sep=;\nFriday, at home, with Léa;;\n\n{FRENCH}".encode(),
    "letter case": CLEAN.upper().encode(),
    "stray spaces": CLEAN.replace(",", " ,\u00a0 ").encode(),
    "spaces for underscores": CLEAN.replace("_", " ").encode(),
    "empty rows": CLEAN.replace("\n", "\n\n,,,,\n").encode(),
    "comments": CLEAN.replace("\n", "\n# a break\n").encode(),
    "header again": (CLEAN + CLEAN.split("\n")[0]).encode(),
    "other columns": "".join(f",notes,{line}\n" for line in CLEAN.splitlines()).encode(),
    "other words": CLEAN.replace("ok", "correct").replace("1180.5", "1180.5 ms").encode(),
    "xlsx": workbook(CLEAN),
    "xlsx with a cover and a title": workbook("Our evening", f"Friday\n\n{CLEAN}"),
}


@pytest.mark.parametrize("form", SAVED)
def test_sheets_as_people_save_them_read_alike(sheet, form):
    sheet.write_bytes(SAVED[form])
    assert read_observer_sheet(sheet).attempts == ATTEMPTS


@pytest.mark.parametrize("time", ["1180", "1,180", "1.180", "1 180", "1180,000", "1.18e3"])
def test_a_time_may_have_its_thousands_marked(sheet, time):
    sheet.write_text(f"player;task;load;result\nBo;blue;;{time}")
    assert [attempt.result for attempt in read_observer_sheet(sheet).attempts] == [1180]


@pytest.mark.parametrize(
    ("name", "is_pointed_out"),
    [("Lea", True), ("Bo.", True), ("Léna", True), ("Bo 2", False), ("Al", False)],
)
def test_a_name_that_looks_misspelt_is_pointed_out(sheet, name, is_pointed_out):
    sheet.write_text(f"{CLEAN}{name},bare,,ok", encoding="utf-8")
    assert ("two players" in "".join(read_observer_sheet(sheet).notes)) == is_pointed_out


def test_every_worksheet_is_read_or_named(sheet):
    sheet.write_bytes(workbook(CLEAN, CLEAN, CLEAN.replace("load", "lod")))
    seen = read_observer_sheet(sheet)
    assert seen.attempts == {attempt: 2 * count for attempt, count in ATTEMPTS.items()}
    assert mentions(seen.notes[-1], "Tab 3, row 1 ... no column ... load")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (",recite,3,ok", "column player (A) ... nothing ... a name"),
        ("Bo,recit,3,ok", "column task (B) ... 'recit' ... answer, ask"),
        ("Bo,recite,,ok", "column load (C) ... nothing ... steps of 0.5"),
        ("Bo,answer,7,ok", "column load (C) ... '7' ... 0 to 6"),
        ("Bo,answer,-1,ok", "column load (C) ... '-1'"),
        ("Bo,bare,2,ok", "column load (C) ... '2' ... empty"),
        ("Bo,answer,1,wrong", "column result (D) ... 'wrong' ... ok or no_monkey"),
        ("Bo,recite,7,5,ok", "column result (D) ... '5' ... ok or wrong"),
        ("Bo,blue,,0.61", "column result (D) ... '0.61' ... lost, won ... in ms"),
        ("Bo,blue,,nan", "column result (D) ... 'nan'"),
        ("Bo,monkey,,lost", "column roller (E) ... nothing ... name"),
        ("Bo,monkey,,lost,Lea", "column roller (E) ... 'lea' ... this game"),
        ("Bo,bare,,ok,,,1.5", "column count (G) ... '1.5' ... whole number"),
        ("Bo,bare,,ok,,,2.000", "column count (G) ... '2.000' ... 2 or 2000"),
        ("Bo,blue,,lost,,,,2", "column player ... 3 to 7"),
    ],
)
@pytest.mark.quick
def test_a_bad_cell_gets_its_row_its_column_and_what_was_expected(cli, sheet, row, message):
    sheet.write_text(f"A title\n\n{CLEAN}{row}\n", encoding="utf-8")
    outcome = cli("calibrate", sheet)
    assert outcome.code == 2
    assert mentions(outcome.err, f"evening.csv, row 9, {message}")
    assert not sheet.with_suffix(".toml").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "has no header"),
        (b"player,task,result\n", "row 1.*no column.*load"),
        (b"player,task,load,result\n", "no attempts yet"),
        (b"player,task,load,result,Result\n", "two columns.*result"),
        (b"player,task,load,result\nBo,blue,,won", "only races.*won"),
        (CLEAN.replace(",,,,\n", ',,,,,"oops\n').encode(), "row 3.*never ends"),
        (workbook(CLEAN)[:900], "cannot be read.*workbook"),
        (workbook(CLEAN + "Bo,bare,,maybe"), "worksheet Tab 1, row 7, column result"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "old or locked"),
        (b"player,task,load,result\n" + b"Bo,?,,ok\n" * 99, "More cells follow"),
        (CLEAN.encode() + b"".join(b"P%d,bare,,ok\n" % n for n in range(99)), "100 players"),
        (b"\n" * 1_000_300, "limit of 1,000,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_sheet_is_explained(sheet, content, message):
    sheet.write_bytes(content)
    with pytest.raises(gw.InputError, match=message):
        calibrate(sheet)


def test_xlsx_without_openpyxl_says_how_to_install_it(cli, sheet, monkeypatch):
    sheet.write_bytes(workbook(CLEAN))
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    for arguments in ([sheet], ["--template", "new.xlsx"]):
        assert "pip install openpyxl" in cli("calibrate", *arguments).err


def test_the_template_explains_every_task_and_can_be_filled_in(cli, sheet):
    assert cli("calibrate", "--template").code == 0
    template = sheet.with_name("table.csv")
    text = template.read_text(encoding="utf-8-sig")
    assert all(f"Task {task} - " in text for task in TASKS)
    template.write_text(text + CLEAN.split("\n", 1)[1], encoding="utf-8")
    assert read_observer_sheet(template).attempts == ATTEMPTS


def test_the_xlsx_template_can_be_filled_in(cli, sheet):
    assert cli("calibrate", "--template", "--out", "table.xlsx").code == 0
    book = openpyxl.load_workbook("table.xlsx")
    book.active.append(["Bo", "recite", 7.5, "ok"])
    book.save("table.xlsx")
    assert read_observer_sheet(sheet.with_name("table.xlsx")).attempts == {
        ("bo", "recite", 7.5, "ok", "", ""): 1
    }


def test_fitting_writes_people_who_can_be_seated(cli, sheet):
    outcome = cli("calibrate", "evening.csv", "--profile", "léa=child", "--assume", "lead_ms=900")
    assert "Léa, starting from the child profile" in outcome.out
    assert "observed  fitted" in outcome.out
    assert "Prior (an assumption)" in outcome.out
    assert "lead_ms = 900" in sheet.with_suffix(".toml").read_text(encoding="utf-8")
    policy = "human:file=evening.toml,person=Léa"
    assert cli("simulate", "blackout", "--games", 10, "--policy", policy).code == 0


def test_the_result_as_json_or_as_a_table(cli, sheet):
    result = json.loads(cli("calibrate", sheet, "--json", "--out", "fit.csv").out)
    assert (result["attempts"], len(result["parameters"])) == (16, 45)
    assert sheet.with_name("fit.csv").read_text("utf-8").startswith("player,parameter,value,low")


@pytest.mark.parametrize(
    "arguments", [["--template"], ["--simulate"], ["--template", "--out"], ["evening.csv", "--out"]]
)
def test_a_filled_in_sheet_is_never_replaced(cli, sheet, arguments):
    assert cli("calibrate", *arguments, sheet).code == 2
    assert sheet.read_text(encoding="utf-8") == CLEAN


def test_an_earlier_file_of_people_is_kept(cli, sheet):
    people = sheet.with_suffix(".toml")
    for number in (1, 2):
        people.write_text(f"# typed by hand, {number}")
        assert f"evening.old{number}.toml" in cli("calibrate", sheet).err
    assert sheet.with_name("evening.old1.toml").read_text() == "# typed by hand, 1"
    assert "Kept" not in cli("calibrate", sheet).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--template"),
        (["gone.csv"], "Cannot read gone.csv"),
        (["evening.csv", "--games", "5"], "--games goes with --simulate"),
        (["--template", "--simulate"], "does not go with"),
        (["--template", "new.txt"], ".csv or .xlsx"),
        (["--simulate", "--games", "1e6"], "10,000"),
        (["--simulate", "--games", "5000"], "Play fewer games"),
        (["evening.csv", "--profile", "kid"], "Unknown profile"),
        (["evening.csv", "--profile", "Leah=child"], "Did you mean 'Léa'"),
        (["evening.csv", "--assume", "move=1"], "Did you mean 'move_ms'"),
    ],
)
def test_bad_arguments_are_explained(cli, sheet, arguments, message):
    outcome = cli("calibrate", *arguments)
    assert (outcome.code, mentions(outcome.err, message)) == (2, True), outcome.err


@pytest.mark.parametrize("name", ["run.csv", "run.xlsx"])
def test_a_simulated_sheet_holds_every_error_of_its_run(cli, sheet, name):
    cli("calibrate", "--simulate", name, "--games", 8, "--seed", 1)
    tokens = gw.simulate("blackout", games=8, seed=1).table.filter(regex="^tokens_").sum()
    attempts = read_observer_sheet(sheet.with_name(name)).attempts
    errors = sum(count for row, count in attempts.items() if row.result not in ("ok", "won"))
    assert errors == tokens.sum()


@pytest.mark.parametrize("name", ["run.csv", "run.xlsx"])
def test_names_stay_text_all_the_way_round(sheet, name):
    names = ["=1+1", "<b>Léa</b>", 'O"Neil, Jo', "#1"]
    sheet.with_name("odd.toml").write_text(
        "".join(f"[people.{json.dumps(person)}]\n" for person in names)
    )
    policies = [f"human:file=odd.toml,person={person}" for person in names]
    write_sheet(gw.simulate(gw.game("blackout", 4), policies, 1, seed=1), name)
    sheet.with_name("odd.toml").write_text(calibrate(name).to_toml(), encoding="utf-8")
    gw.simulate(gw.game("blackout", 4), policies, 1)
    assert set(calibrate(name).table.player) == set(names)
    if name.endswith("csv"):
        assert "\n=1+1" not in sheet.with_name(name).read_text(encoding="utf-8")
    else:
        cells = (cell for row in openpyxl.load_workbook(name).active for cell in row)
        assert all(cell.data_type != "f" for cell in cells)


@pytest.mark.parametrize(("result", "warned"), [("wrong", True), ("ok", False)])
def test_a_sheet_of_errors_alone_is_pointed_out(sheet, result, warned):
    sheet.write_text(f"player,task,load,result\nAna,bare,,wrong\nBo,bare,,{result}\n")
    assert ("only the errors" in "".join(read_observer_sheet(sheet).notes)) == warned


HEADER = "player,task,load,result"
FULL = f"{HEADER},roller,placer,count"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{FULL}\nAna,bare,,ok,,40", "row 2, column placer (F) ... '40' ... player"),
        (f"{FULL}\nAna,bare,,ok,x40", "column roller (E) ... 'x40'"),
        (f"{FULL}\nAna,bare,,ok,,,,40", "no heading (H) ... '40'"),
        (f"{HEADER}\nAna,bare,,ok,40", "no heading (E) ... '40'"),
        (f"{FULL}\nAna,bare,,ok,,,1,200", "column count (G) ... '1,200' ... 1200"),
        (f"{FULL},game\nAna,bare,,ok,,,1,200", "column count (G) ... '1,200'"),
        (f"{FULL},notes\nAna,bare,,ok,,,1,200,late", "column count (G) ... '1,200'"),
        (f"{FULL}\nAna,blue,,1,180", "column result (D) ... '1,180'"),
        (f"{FULL}\nAna,blue,,612,5", "column roller (E) ... '5'"),
        (f"{FULL}\n#REF!,bare,,ok", "column player (A) ... '#REF!'"),
        (f'{FULL}\n",bare,,ok\n",bare,,wrong', "row 2 ... rows below"),
        (f"{FULL}\nAna,bare,,ok\ncount,{HEADER}\n?,Ana,bare,,ok", "row 4, column count (A)"),
    ],
)
def test_a_number_that_would_be_misread_is_refused(cli, sheet, text, message):
    sheet.write_text(text)
    outcome = cli("calibrate", sheet)
    assert (outcome.code, mentions(outcome.err, message)) == (2, True), outcome.err


@pytest.mark.parametrize(
    ("text", "count", "note"),
    [
        (f'{FULL}\nAna,bare,,ok,,,"1,200"', 1200, ""),
        (f"{HEADER}\nAna,bare,,ok\n{HEADER},count\nAna,bare,,ok,40", 41, ""),
        (f"{FULL}\nAna,bare,,ok\n,,,,,,,count,{HEADER}\n,,,,,,,40,Ana,bare,,ok", 41, ""),
        (f"{FULL}\nAna,bare,,ok\n# a break, then tea, then, more", 1, ""),
        (f"{FULL}\nAna,bare,,ok\n#Ana,bare,,ok", 1, "comment ... row 3"),
        (f"game,{HEADER}\n#1,Ana,bare,,ok", 1, ""),
        (f"{FULL}\nAna,bare,,ok,,,,she laughed", 1, ""),
        (f"{FULL},game\nAna,bare,,ok,,,4,101\nAna,bare,,ok,,,,101", 5, ""),
        (f"{FULL},game\nAna,bare,,ok,,,1.0,200", 1, ""),
        (f"{FULL},game\nAna,bare,,ok,,,,40", 1, "row 2 ... 40 ... game"),
    ],
)
@pytest.mark.quick
def test_counts_are_read_as_they_were_meant(sheet, text, count, note):
    sheet.write_text(text)
    seen = read_observer_sheet(sheet)
    assert seen.attempts == {Attempt("ana", "bare", 0, "ok"): count}
    assert [mentions(each, note) for each in seen.notes] == [True] * bool(note)


def test_players_may_go_by_numbers(sheet):
    sheet.write_text(f"{FULL}\n1,monkey,,lost,2,3\n2,bare,,ok\n3,bare,,ok")
    assert read_observer_sheet(sheet).attempts[Attempt("1", "monkey", 0, "lost", "2", "3")] == 1


def test_a_formula_that_was_never_worked_out_is_refused(sheet):
    sheet.write_bytes(workbook(f"{HEADER},count\nAna,bare,,ok,=25+15"))
    with pytest.raises(gw.InputError, match=r"row 2, column count \(E\).*'=25\+15'.* save"):
        read_observer_sheet(sheet)


def test_a_hidden_worksheet_is_named(sheet):
    book = openpyxl.load_workbook(io.BytesIO(workbook(CLEAN, CLEAN)))
    book["Tab 2"].sheet_state = "hidden"
    book.save(sheet)
    seen = read_observer_sheet(sheet)
    assert seen.attempts == ATTEMPTS
    assert "worksheet Tab 2 is hidden" in seen.notes[-1]
