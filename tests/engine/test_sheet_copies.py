"""An edited copy of a sheet gives the game's settings, and is otherwise the designer's own file."""

import csv
import io
import pickle
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.styles import Font
from openpyxl.worksheet.formula import ArrayFormula

import gameworks as gw
from gameworks import kit
from gameworks.engine.sheet_copies import check_sheet_copies, write_sheet_copies
from gameworks.files.edits.cells import Address
from gameworks.files.edits.formulas import affected
from gameworks.runs import pickling
from tests.wording import mentions

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

Good = kit.resources("wood", "stone", "coin", "iron ore")
DECK = "Name,Qty,Points\nOak,9,1\nElm,6,2\n"


class Level(kit.Names):
    LEVEL = kit.named(3, first=1)


async def play(state):
    card = state.cards[0]
    return card.points, card.odds, card.cost, card.rare, card.kind, card.level, card.gives


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # `play` mentions the columns of every sheet here, and no sheet has them all.
    monkeypatch.setattr("gameworks.engine.expansion.sheet_use.SheetUse.follow", lambda *_: None)


def game_of(file, changes=None, state=kit.State, **arguments):
    cards = kit.cards(Path(file).absolute(), **arguments)
    rules = kit.Rules(name="trees", players=range(1, 2), cards=cards, state=state, play=play)
    return gw.game(rules, settings={"cards": changes or {}})


def copy_of(file, changes, **arguments):
    game = game_of(file, changes, **arguments)
    original = Path(file).read_bytes()
    (copy,) = write_sheet_copies(game)
    assert Path(file).read_bytes() == original
    assert game_of(copy, **arguments).settings.flat() == game.settings.flat()
    return copy


def edited(text, changes, encoding="utf-8", **arguments):
    Path("deck.csv").write_bytes(text.encode(encoding))
    return copy_of("deck.csv", changes, **arguments).read_bytes().decode(encoding)


def refusal(call, *arguments, **named):
    with pytest.raises(kit.InputError) as caught:
        call(*arguments, **named)
    return caught.value


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(("separator", "end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r")])
@pytest.mark.quick
def test_a_csv_file_changes_in_the_edited_cells_alone(encoding, separator, end):
    start = "" if encoding == "cp1252" else "\ufeff"
    lines = [
        "Les arbres de la forêt, à l'été",
        "",
        "Name|Text|Qty|Points",
        'Chêne|"Très ""âgé""|\nprès de la rivière"| {}|"{}"',
        "#Érable||1|1",
        'Mélèze|Un 5" pion|6{}',
        "Frêne||4|7",
    ]
    text = start + end.join(lines).replace("|", separator)
    changes = {"chene.copies": 12, "chene.points": 3, "meleze.points": 2}
    assert edited(text.format(9, 1, ""), changes, encoding) == text.format(12, 3, f"{separator}2")


@pytest.mark.parametrize(
    ("old", "other", "value", "new"),
    [
        ("$2*", "$5", 3, "$3*"),
        ("$2", "$5", -3, "-$3"),
        ("", "$5", 3, "$3"),
        ("", "5*", 3, "3"),
        ("2 VP", "5 VP", 10, "10 VP"),
        ("+2", "1", 3, "+3"),
        ("+2", "1", -3, "-3"),
        ("−2", "1", -3, "−3"),
        ("- 2", "1", 3, "3"),
        ("0,5", "1", 1.25, "1,25"),
        ("1.50 €", "1", 2, "2.00 €"),
        ("1", "0.5", 1.125, "1.1250"),
        ("25%", "1", 0.07, "7%"),
        ("25 %", "1", 0.125, "12,5 %"),
        ("1 500", "1", 25000, "25 000"),
        ("X", "1", 3, "3"),
    ],
)
@pytest.mark.quick
def test_a_number_keeps_its_form(old, other, value, new):
    text = f"Name;Qty;Points\nOak;x9;{{}}\nElm;x6;{other}\n"
    arguments = {"numbers": ["Points", "Qty"], "replace": {"X": 0}}
    copy = edited(text.format(old), {"oak.points": value, "elm.copies": 3}, **arguments)
    assert copy == text.format(new).replace("x6", "x3")


@pytest.mark.parametrize(
    ("old", "other", "changes", "new"),
    [
        ("3 stone, 1 wood", "", {"stone": 2}, "2 stone, 1 wood"),
        ("3 stone, 1 wood", "", {"stone": 0, "iron_ore": 2}, "1 wood, 2 iron ore"),
        ("2 Wood + Stone", "", {"stone": 3, "coin": 1}, "2 Wood + 3 Stone + 1 Coin"),
        ("wood x2; stone", "", {"wood": 3, "stone": 2}, "wood x3; stone x2"),
        ("wood, wood and stone", "", {"stone": 2}, "wood, wood and 2 stone"),
        ("wood, wood and stone", "", {"wood": 3}, "3 wood and stone"),
        ("2 wood 1 stone", "", {"coin": 4}, "2 wood 1 stone 4 coin"),
        ("1 coin", "3 coins", {"coin": 2}, "2 coins"),
        ("", "Wood: 2 & Coin: 1", {"wood": 1, "stone": 5}, "Wood: 1 & Stone: 5"),
        ("2 wood", "Free", {"wood": 0}, "Free"),
        ("2 wood", "1 wood", {"wood": 0}, "-"),
    ],
)
@pytest.mark.quick
def test_a_cost_keeps_its_form(old, other, changes, new):
    text = f"Name\tQty\tCost\nOak\t9\t{{}}\nElm\t6\t{other}\n"
    assert edited(text.format(old), {"oak": {"cost": changes}}, cost=Good) == text.format(new)


@pytest.mark.quick
def test_a_cost_in_a_column_for_each_resource_and_one_that_needs_quotes():
    text = "Name,Stone,Wood,Gives\nOak,1,{},{}\nElm,2,3,\n"
    changes = {"oak.cost.wood": 4, "oak.gives.coin": 2}
    copy = edited(text.format("", "1 wood"), changes, cost=Good, columns={"Gives": kit.Bag[Good]})
    assert copy == text.format(4, '"1 wood, 2 coin"')


@pytest.mark.quick
def test_ticks_words_and_names_are_spelled_as_in_their_columns():
    text = "Name,Rare,Kind,Level,Gives\nOak,{}\nElm,Oui,Night Attack,2,Wood\n"
    changes = {"rare": True, "kind": "night attack", "level": "level_3", "gives": "iron_ore"}
    arguments = {"columns": {"Level": Level, "Gives": Good}, "replace": {"oui": "y", "non": "n"}}
    copy = edited(text.format("Non,Tree,1,Coin"), {"oak": changes}, **arguments)
    assert copy == text.format("Oui,Night Attack,3,Iron ore")
    assert edited("Name,Rare\nOak,No\n", {"oak.rare": True}) == "Name,Rare\nOak,Yes\n"


@pytest.mark.quick
def test_totals_follow_the_edits():
    text = "Name,Qty\nOak,{}\nElm,6\nSubtotal,{}\n\nYew,{}\nAsh,1\nSubtotal,{}\nTotal,{}\n"
    before = text.format(9, 15, 4, 5, 20)
    assert edited(before, {"oak.copies": 11}) == text.format(11, 17, 4, 5, 22)
    assert edited(before, {"oak.copies": 11, "yew.copies": 2}) == text.format(11, 17, 2, 3, 20)


@pytest.mark.quick
def test_a_column_of_copies_is_added():
    text = "Name,Points\nOak,1\nElm,2,# tall\n"
    assert edited(text, {"oak.copies": 3}) == "Name,Points,,Copies\nOak,1,,3\nElm,2,# tall,1\n"


@pytest.mark.parametrize(
    ("changes", "arguments", "words"),
    [
        ({"oak.copies": 3}, {"copies_column": None}, "copies_column=None ... cards.oak.copies = 3"),
        ({"oak_1.points": 3}, {"name_column": ["Name", "Points"]}, "other names ... cell B2"),
        ({"oak.points": 3}, {"replace": {"3": 4}}, "read as 4 ... cards.oak.points = 3 in cell B2"),
    ],
)
@pytest.mark.quick
def test_a_copy_that_would_be_wrong_is_not_written(changes, arguments, words):
    error = refusal(edited, "Name,Points\nOak,1\nElm,2\n", changes, **arguments)
    assert mentions(error, words) and mentions(error, "by hand")
    assert [path.name for path in Path().iterdir()] == ["deck.csv"]


@pytest.mark.quick
def test_no_earlier_copy_is_lost_and_no_input_is_replaced():
    Path("deck.csv").write_text(DECK)
    game = game_of("deck.csv")
    assert write_sheet_copies(game.with_settings({"max_turns": 7}), "new/out") == []
    for points in (3, 4):
        paths = write_sheet_copies(game.with_settings({"cards.oak.points": points}), "new/out")
        assert paths == [Path("new/out/deck-balanced.csv")]
    assert "Oak,9,3" in Path("new/out/deck-balanced.old1.csv").read_text()
    Path("deck-balanced.csv").symlink_to("deck.csv")
    assert copy_of("deck.csv", {"oak.points": 5}) == Path("deck-balanced-2.csv")


@pytest.mark.quick
def test_the_check_refuses_a_bad_folder_and_a_file_that_has_changed_or_gone():
    Path("deck.csv").write_text(DECK)
    game = game_of("deck.csv", {"oak.points": 3})
    check_sheet_copies(game, "out")
    assert not Path("out").exists()
    assert mentions(refusal(check_sheet_copies, game, "deck.csv/out"), "not a folder")
    Path("deck.csv").write_text(DECK + "Yew,1,7\n")
    for call in (check_sheet_copies, write_sheet_copies):
        assert mentions(refusal(call, game), "deck.csv has changed")
    Path("deck.csv").unlink()
    assert mentions(refusal(check_sheet_copies, game), "Cannot read ... deck.csv")


@pytest.mark.quick
def test_a_pickle_has_nothing_of_the_file_and_loading_it_loses_nothing():
    Path("deck.csv").write_text(DECK)
    game = game_of("deck.csv", {"oak.points": 3})
    pickled = pickling.dumps(game, [])
    assert b"SheetSource" not in pickled
    assert write_sheet_copies(pickle.loads(pickled)) == write_sheet_copies(game) != []


@pytest.mark.parametrize(
    ("name", "changes", "lines"),
    [
        ("dominion", {"cards.silver.cost": 4}, {"cards": "Silver,treasure,40,4,,,,2,,"}),
        (
            "splendor",
            {"cards.card_1.cost.red": 3, "nobles.noble_1.points": 4},
            {"cards": '1,0,white,"3 red, 1 black"', "nobles": '4,"4 white, 4 blue"'},
        ),
    ],
)
@pytest.mark.slow
def test_built_in_games(name, changes, lines):
    folder = Path(gw.__file__).parent / "games" / name
    paths = write_sheet_copies(gw.game(name, settings=changes))
    assert sorted(paths) == [Path(f"{stem}-balanced.csv") for stem in lines]
    for path, (stem, line) in zip(sorted(paths), lines.items(), strict=True):
        old = (folder / f"{stem}.csv").read_text("utf-8").splitlines()
        new = path.read_text("utf-8").splitlines()
        assert [b for a, b in zip(old, new, strict=True) if a != b] == [line]


def test_the_board_starter(cli):
    cli("new", "x", "--kind", "board")
    changes = {"towns.oakley.gives.wood": 3, "cards.farm.cost.stone": 3}
    copies = write_sheet_copies(gw.game("x.py", settings=changes))
    text = "".join(path.read_text("utf-8") for path in copies)
    assert 'Oakley,"Fairground, Pinewood, Sawpit",5,3,2,3 wood' in text
    assert 'Farm,5,"3 wood, 3 stone",2' in text


def workbook(**worksheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in worksheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def parts_of(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


def write_parts(path, parts):
    with zipfile.ZipFile(path, "w") as file:
        for name, content in parts.items():
            file.writestr(name, content)


def save_with_values(book, values, formulas=None):
    """As Excel would: with the first worksheet's formulas calculated, and listed in a chain."""
    book.save("deck.xlsx")
    parts = parts_of("deck.xlsx")
    xml = parts["xl/worksheets/sheet1.xml"].decode()
    for cell, value in values.items():
        formula = (formulas or {}).get(cell, r"\2")
        pattern = rf'(<c r="{cell}"[^>]*>)(<f.*?</f>)<v ?(/>|></v>)'
        xml = re.sub(pattern, rf"\1{formula}<v>{value}</v>", xml)
    link = b'<Relationship Id="chain" Type="x/calcChain" Target="calcChain.xml"/></Relationships>'
    links = parts["xl/_rels/workbook.xml.rels"].replace(b"</Relationships>", link)
    parts |= {"xl/worksheets/sheet1.xml": xml, "xl/_rels/workbook.xml.rels": links}
    write_parts("deck.xlsx", parts | {"xl/calcChain.xml": "<calcChain/>", "xl/media/a.png": "art"})


def rows_of(path, title="Deck", **how):
    return list(map(list, openpyxl.load_workbook(path, **how)[title].iter_rows(values_only=True)))


@pytest.mark.quick
def test_two_sheets_of_one_workbook_give_one_copy_with_its_styles_and_types():
    head = ["Name", "Qty", "Points", "Rare", "Odds", "Cost"]
    book = workbook(
        Deck=[head, ["Oak", "9", None, True, 0.25, "2 wood"], ["Elm", 6, "X", False, 0.5]],
        Goals=[["Name", "Points"], ["Tall", 1]],
        Notes=[["=1+1"]],
    )
    book["Deck"]["E2"].number_format = "0%"
    book["Deck"].column_dimensions["C"].font = Font(bold=True)
    book["Deck"].column_dimensions["A"].width = 31
    save_with_values(book, {})

    class State(kit.State):
        goals: kit.Sheet[kit.cards("deck.xlsx", worksheet="goals", name="Goal")]

    oak = {"copies": 8, "points": 2, "rare": False, "odds": 0.3}
    changes = {"oak": oak, "elm.points": 5, "elm.cost.stone": 1}
    game = game_of("deck.xlsx", changes, State, worksheet="Deck", cost=Good, replace={"X": 0})
    (copy,) = write_sheet_copies(game.with_settings({"goals.tall.points": 4}))
    assert rows_of(copy)[1:] == [
        ["Oak", "8", 2, False, 0.3, "2 wood"],
        ["Elm", 6, 5, False, 0.5, "1 stone"],
    ]
    assert rows_of(copy, "Goals")[1] == ["Tall", 4]
    deck = openpyxl.load_workbook(copy)["Deck"]
    assert deck["E2"].number_format == "0%" and deck["C2"].font.bold
    assert deck.column_dimensions["A"].width == 31
    before, after = parts_of("deck.xlsx"), parts_of(copy)
    for name in ("xl/styles.xml", "xl/worksheets/sheet3.xml", "xl/media/a.png"):
        assert after[name] == before[name]


@pytest.mark.quick
def test_formulas_stay_unless_they_would_undo_an_edit_or_change_another_setting():
    rows = [
        ["Name", "Qty", "Cost", "Points", "Worth"],
        ["Oak", 9, 1, "=C2*2", "=D2+1"],
        ["Elm", 6, 5, "=C3*2", "=D3+1"],
        ["Yew", 1, 2, "=C4*2", "=D4+1"],
        ["Total", "=SUM(B2:B4)"],
    ]
    values = {"D2": 2, "D3": 10, "D4": 4, "E2": 3, "E3": 11, "E4": 5, "B5": 16}
    shared = dict.fromkeys(("D3", "D4"), '<f t="shared" si="0"/>')
    shared["D2"] = '<f t="shared" ref="D2:D4" si="0">C2*2</f>'
    save_with_values(workbook(Deck=rows), values, shared)
    copy = copy_of("deck.xlsx", {"oak.points": 7, "elm.cost": 4, "yew.copies": 3})
    assert rows_of(copy)[1:] == [
        ["Oak", 9, 1, 7, "=D2+1"],
        ["Elm", 6, 4, 10, "=D3+1"],
        ["Yew", 3, 2, "=C4*2", "=D4+1"],
        ["Total", "=SUM(B2:B4)", None, None, None],
    ]
    saved = rows_of(copy, data_only=True)
    assert (saved[3], saved[4][1]) == (["Yew", 3, 2, 4, 5], 18)
    assert not any(b"calcChain" in name.encode() + part for name, part in parts_of(copy).items())


@pytest.mark.parametrize(
    ("formula", "depends"),
    [
        ("=$B$2+1", True),
        ("=SUM(A1:C9)", True),
        ("=MAX(deck!B:B)", True),
        ("='Bo''s list'!A1", True),
        ("=RATE*2", True),
        ('=INDIRECT("B"&2)', True),
        ("=SUM(2:2)", True),
        ("=Deck[[#This Row],[Cost]]", True),
        ('=IF(B3>LOG10(2.5),"B2",TRUE)', False),
        ("=VLOOKUP(A2,Prices!A:B,2,FALSE)", False),
    ],
)
@pytest.mark.quick
def test_which_formulas_depend_on_a_cell(formula, depends):
    watched = Address("Deck", 20, 5)
    formulas = {watched: formula, Address("Bo's list", 1, 0): "=Deck!B2"}
    assert bool(affected(formulas, [Address("Deck", 2, 1)], [watched])) == depends


@pytest.mark.quick
def test_a_part_of_an_array_formula_is_refused():
    book = workbook(Deck=[["Name", "Points"], ["Oak"], ["Elm", 2]])
    book["Deck"]["B2"] = ArrayFormula("B2:B3", "=ROW(A1:A2)")
    save_with_values(book, {"B2": 1})
    error = refusal(copy_of, "deck.xlsx", {"elm.points": 3})
    assert mentions(error, "B3 ... array formula ... by hand")


@pytest.mark.quick
def test_a_merged_cell_is_split_only_if_its_cards_come_to_differ():
    book = workbook(Deck=[["Name", "Points", "Cost"], ["Oak", 1, 5], ["Elm"]])
    book["Deck"].merge_cells("B2:B3")
    book["Deck"].merge_cells("C2:C3")
    book.save("deck.xlsx")
    copy = copy_of("deck.xlsx", {"oak.points": 2, "elm.points": 2, "oak.cost": 6})
    assert rows_of(copy)[1:] == [["Oak", 2, 6], ["Elm", None, 5]]
    assert str(openpyxl.load_workbook(copy)["Deck"].merged_cells) == "B2:B3"


def write_ods(rows):
    """A cell is given as its text, or as XML."""

    def cell(text):
        return text if text.startswith("<") else f"<t:table-cell><x:p>{text}</x:p></t:table-cell>"

    body = "".join(f"<t:table-row>{''.join(map(cell, row))}</t:table-row>" for row in rows)
    urn = "urn:oasis:names:tc:opendocument:xmlns:"
    content = (
        f'<o:document-content xmlns:o="{urn}office:1.0" xmlns:t="{urn}table:1.0" xmlns:of="{urn}of"'
        f' xmlns:x="{urn}text:1.0"><o:body><o:spreadsheet><t:table t:name="Deck">{body}</t:table>'
        "</o:spreadsheet></o:body></o:document-content>"
    )
    write_parts("deck.ods", {"mimetype": "ods", "content.xml": content})


@pytest.mark.quick
def test_an_ods_file_with_repeated_and_merged_cells_and_formulas():
    def number(value, more=""):
        return f'<t:table-cell o:value-type="float" o:value="{value}" {more}/>'

    write_ods(
        [
            ["Name", "Qty", "Cost", "Points", "Level"],
            ["Oak", number(2, 't:number-columns-repeated="3"'), number(1, 't:style-name="a"')],
            ["Elm", number(7, 't:number-rows-spanned="2"'), number(4, 't:formula="of:=[.C2]*2"')],
            ["Yew", "<t:covered-table-cell/>", number(4, 't:formula="of:=[.D2]&#10;*2"')],
        ]
    )
    changes = {"oak.cost": 3, "oak.level": 2, "elm.copies": 1, "yew.level": 9}
    xml = parts_of(copy_of("deck.ods", changes))["content.xml"].decode()
    assert re.findall('formula="(.*?)"', xml) == ["of:=[.D2]&#10;*2"]
    assert "xmlns:of=" in xml and 't:style-name="a"' in xml and "spanned" not in xml


AMOUNTS = st.integers(0, 12)
FORMS = st.sampled_from(["{}", "${}", "{}*", "+{}", "{}.0", "{} VP"])
COSTS = st.sampled_from(["", "free", "2 wood, 1 stone", "Wood + 2 Coins", "stone x2; iron-ore"])
CELLS = {
    "copies": AMOUNTS,
    "points": st.integers(-2000, 2000),
    "odds": st.integers(-3000, 3000).map(lambda thousandths: thousandths / 1000),
    "rare": st.booleans(),
    **{f"cost.{good}": AMOUNTS for good in Good},
}
CHANGES = st.tuples(st.sampled_from(["oak", "elm"]), st.sampled_from(list(CELLS))).flatmap(
    lambda cell: st.tuples(st.just(".".join(cell)), CELLS[cell[1]])
)


@settings(max_examples=20)
@given(
    kind=st.sampled_from([",", ";", "\t", "xlsx", "ods"]),
    points=st.lists(st.builds(str.format, FORMS, AMOUNTS), min_size=2, max_size=2),
    odds=st.sampled_from(["0.5", "0,25", "15%"]),
    costs=st.lists(COSTS, min_size=2, max_size=2),
    changes=st.lists(CHANGES, max_size=6).map(dict),
)
def test_any_edits_are_read_back(kind, points, odds, costs, changes):
    rows = [
        ["Trees"],
        ["Name", "Text", "Qty", "Points", "Odds", "Rare", "Cost"],
        ["Oak", 'a "b", c; d', "13", points[0], odds, "yes", costs[0]],
        ["Elm", "007", "", points[1], "", "", costs[1]],
    ]
    file = f"deck.{kind}" if kind.isalpha() else "deck.csv"
    if kind == "xlsx":
        workbook(Deck=[[text or None for text in row] for row in rows]).save(file)
    elif kind == "ods":
        write_ods(rows)
    else:
        csv.writer(text := io.StringIO(), delimiter=kind).writerows(rows)
        Path(file).write_bytes(text.getvalue().encode())
    copy = copy_of(file, {"oak.copies": 14} | changes, cost=Good, numbers=["Points"])
    texts = kit.cards(copy.absolute())._sheet.column("text").cells
    assert [cell.text for cell in texts] == [rows[2][1], rows[3][1]]
