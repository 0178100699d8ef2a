"""Cards from a spreadsheet: names, cells as settings, and the record that rules read."""

import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import cloudpickle
import openpyxl
import pytest

from gameworks import kit
from gameworks.compiler.entry_points import EntryPoint
from gameworks.compiler.fingerprint import fingerprint
from gameworks.kit.settings import choices
from gameworks.kit.sheets.records import filled_rows
from gameworks.runs import pickling

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

SHEET = """\
Name,Qty,Cost,Type,Attack,Weight,Text
Copper,7,$0,Treasure,,0.5,"One coin,
and no more"
Throne Room,,4,Action,no,1,TBD
Militia,2,+4,action ,x,,3
"""
READ = frozenset({"cost", "type", "attack", "weight", "name", "qty", "hand"})
FLAT = {
    f"cards.{label}.{column}": value
    for label, row in {
        "copper": (7, False, 0, "treasure", 0.5),
        "throne_room": (1, False, 4, "action", 1.0),
        "militia": (2, True, 4, "action", 0.0),
    }.items()
    for column, value in zip(("copies", "attack", "cost", "type", "weight"), row, strict=True)
}


class Base(kit.Settings):
    hand: int = kit.setting(5, "Cards in a hand.")
    max_turns: int = kit.setting(77, "Fewer turns.")


@pytest.fixture
def sheet(tmp_path):
    def read(text=SHEET, **options):
        (tmp_path / "cards.csv").write_text(text, "utf-8")
        return kit.cards(tmp_path / "cards.csv", **options)

    return read


@pytest.fixture
def workbook(tmp_path):
    def write(**worksheets):
        book = openpyxl.Workbook()
        for title, rows in worksheets.items():
            worksheet = book.create_sheet(title)
            for row in rows:
                worksheet.append(row)
        book.save(tmp_path / "cards.xlsx")
        return tmp_path / "cards.xlsx"

    return write


@pytest.fixture
def column(sheet):
    def read(*cells, separator=","):
        rows = "".join(f'c{at}{separator}"{cell}"\n' for at, cell in enumerate(cells))
        return list(cells_of(sheet(f"Name{separator}Cost\n{rows}"), "cost").values())

    return read


def cells_of(cards, ending=""):
    flat = cards._settings(Base, READ).read({}).flat()
    return {key: flat[key] for key in flat if key.startswith("cards.") and key.endswith(ending)}


def test_rows_are_names(sheet):
    Card = sheet()
    assert issubclass(Card, kit.Names)
    assert repr(Card) == "Card(copper, throne_room, militia)"
    assert Card.THRONE_ROOM == Card["Throne Room"] == Card["throne_room"] == 1
    assert Card[2] == "militia"
    assert Card._titles == ("Copper", "Throne Room", "Militia")
    assert Card._copies == (7, 1, 2)
    assert sheet(name="Tile").__name__ == "Tile"


@pytest.mark.parametrize(
    ("title", "label", "constant"),
    [
        ("  Fée d’Or ", "fee_dor", "FEE_DOR"),
        ("King's\nCourt", "kings_court", "KINGS_COURT"),
        ("Will-o'-Wisp!", "will_o_wisp", "WILL_O_WISP"),
        ("Straße", "strasse", "STRASSE"),
        ("7 of Cups", "7_of_cups", "CARD_7_OF_CUPS"),
        ("+2", "plus_2", "PLUS_2"),
        ("-2", "minus_2", "MINUS_2"),
        ("#1 Fan", "1_fan", "CARD_1_FAN"),
        ("ガード", "ガード", "ガード"),
        ("राजा", "राजा", "राजा"),
        ("Q♠", "q♠", "Q♠"),
        ("Copy", "copy", "COPY"),
        ("Record", "record", "RECORD"),
    ],
)
def test_any_name_can_be_used(sheet, title, label, constant):
    Card = sheet(f'TITLE\nFirst\n"{title}"\n')
    assert Card[1] == label
    assert Card[title] == Card[label] == getattr(Card, constant) == 1
    settings = Card._settings(Base, READ).read({f"cards.{label}.copies": 3})
    assert getattr(settings.cards, label).copies == 3


@pytest.mark.parametrize(
    "text",
    [
        SHEET,
        "\ufeff" + SHEET.replace("\n", "\r\n"),
        "My game,,\n\n" + SHEET + ",,,\n",
        "Card\nTitle,My game\n" + SHEET,
        "# Name, copies, cost, and, so, on, and, on\n" + SHEET + "#Witch,1,5\n// later\n",
        SHEET.replace("Name,Qty,Cost", " CARD , Duplication ,Cost ($)"),
        "Card\n" + SHEET.replace(",", ";").replace("0.5", "0,5"),
        SHEET + SHEET.splitlines()[0] + "\n,,,,,,an idea\n",
    ],
)
def test_a_sheet_reads_the_same_however_it_is_kept(sheet, text):
    assert cells_of(sheet(text)) == FLAT


def test_a_first_column_of_numbers_or_colours_makes_no_comments(sheet):
    assert list(sheet("#,Name\n#1,Ace\n#ff0000,Red\n# gone,Old\n")) == ["ace", "red"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header"),
        ("Nom,Qty\nA,1\n", "name_column='Nom'"),
        ("Name,Qty\n", "has no cards"),
        ("Name\nFée\nB\nfee\n", "row 4, column A .* 'fee' and 'Fée' in row 2"),
        ("Name\n7\nCard 7\n", "row 3, .* in row 2"),
        ("Name\n???\n", "row 2, .* no letter or digit"),
        ("Name\n#REF!\n", "row 2, .* formula that failed"),
        ("Name,Qty,Count\nA,1,2\n", r"columns B \(Qty\) and C \(Count\)"),
        ("Name,Cost,cost\nA,1,2\n", r"columns B \(Cost\) and C \(cost\)"),
        ("Name,Qty\nA,-1\n", "row 2, column B .* number of copies"),
        ("Name,Qty\nA,1.5\n", "number of copies"),
        ("Name,Qty\nA,many\n", "'many'.*not a number"),
        ("Name,Cost\nA,1,5\n", "row 2.*more cells"),
        ("Name,Qty\nA,2000\nB,1\n", "2,001 cards.*2,000"),
        ("Name\n" + "\n".join(map(str, range(1001))), "limit of 1,000 kinds"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_sheet_is_refused(sheet, text, message):
    with pytest.raises(kit.InputError, match=f"cards.csv.*{message}"):
        cells_of(sheet(text))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$3", "+2", "3.0", "−1", "", "-$4", "5 €", "1,000,000"], [3, 2, 3, -1, 0, -4, 5, 10**6]),
        (["", " "], [0, 0]),
        (["3.0000000000000004", "1 500"], [3, 1500]),
        (["1", "1.125", "25%", "1,234.5", "1e-05"], [1.0, 1.125, 0.25, 1234.5, 0.00001]),
        (["0,5", "1,250"], [0.5, 1.25]),
        (["x", "", "Yes", "NO", "TRUE", "false"], [True, False, True, False, True, False]),
        (["Tier 1", "", "Night  Action"], ["tier 1", "", "night action"]),
        (["X", "Y"], ["x", "y"]),
        (["Gem", "gem.", "\uff47\uff45\uff4d"], ["gem"] * 3),
        (["\uff10\uff0e\uff15"], [0.5]),
    ],
)
def test_a_column_has_one_type(column, cells, values):
    assert repr(column(*cells)) == repr(values)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        *(
            (["2", cell], "not a number")
            for cell in ("TBD", "$3+", "X", "-", "1-2", "2²", "1½", "nan", "--1", "1,2,3", "2 3")
        ),
        (["", "$3+"], "not a number"),
        (["2", "1,500"], "could mean 1500 or 1.5"),
        (["2", "1.000"], "could mean 1000 or 1"),
        (["0,5", "1.125"], "could mean 1125 or 1.1250"),
        (["2", "3000000000"], "past the limit"),
        (["action", "#N/A"], "formula that failed"),
        (["yes", "TBD", "no"], "neither yes nor no"),
    ],
)
def test_a_bad_cell_is_refused_with_its_place(column, cells, message):
    with pytest.raises(kit.InputError, match=rf"cards.csv, row 3, column B \(Cost\): .*{message}"):
        column(*cells)


def test_a_point_is_ambiguous_between_semicolons(column):
    with pytest.raises(kit.InputError, match="could mean 1125"):
        column("1.125", separator=";")


def test_a_workbook(workbook):
    deck = [["My game"], [], ["Name", "Count", "Cost", "Attack"], ["A", 2.0, 1.125, True], [7, 1]]
    Card = kit.cards(workbook(Notes=[["to do"]], Deck=deck))
    assert list(Card) == ["a", "7"]
    assert list(cells_of(Card).values()) == [2, True, 1.125, 1, False, 0]
    path = workbook(Deck=deck, Events=[["Name", "Cost"], ["Storm", "=1+1"]])
    with pytest.raises(kit.InputError, match="several worksheets: Deck, Events"):
        kit.cards(path)
    with pytest.raises(kit.InputError, match="Did you mean 'Events'"):
        kit.cards(path, worksheet="event")
    Event = kit.cards(path, worksheet="events")
    with pytest.raises(kit.InputError, match=r"Events, row 2, column B .* formula.*saved"):
        cells_of(Event)


def test_a_path_starts_from_the_calling_file_else_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game").mkdir()
    Path("game/rules.py").write_text("from gameworks import kit\nCard = kit.cards('deck.csv')")
    Path("deck.csv").write_text("Name\nHere")
    assert list(runpy.run_path("game/rules.py")["Card"]) == ["here"]
    Path("game/deck.csv").write_text("Name\nBeside")
    assert list(runpy.run_path("game/rules.py")["Card"]) == ["beside"]


def test_cells_are_settings(sheet):
    Card = sheet()
    Settings = Card._settings(Base, READ)
    assert issubclass(Settings, Base)
    leaves = dict(Settings.leaves())
    assert list(leaves) == ["hand", *FLAT, "max_turns", "max_steps", "muted"]
    assert leaves["cards.throne_room.cost"].description == "Throne Room: Cost."
    assert choices(leaves["cards.copper.type"]) == ("action", "treasure")
    changes = {"cards.militia.copies": "5", "cards": {"copper": {"type": "Action"}}, "hand": 6}
    settings = Settings.read(changes | {"cards.copper.attack": "yes"})
    assert settings.cards.militia.copies == settings.cards[Card.MILITIA].copies == 5
    assert (settings.cards.copper.type, settings.cards.copper.attack) == ("action", True)
    assert settings == Settings.read(settings.flat()) == Settings(**settings.model_dump())
    assert len({settings, Settings(), Settings.read(FLAT)}) == 2
    assert Settings.record_type() is Base.record_type()
    assert (settings.record().hand, settings.record().max_turns) == (6, 77)
    assert Card._components(settings) == [
        kit.Component("copper", 7, title="Copper"),
        kit.Component("throne_room", 1, title="Throne Room"),
        kit.Component("militia", 5, title="Militia"),
    ]
    assert Card._settings(Settings, READ)().flat() == Settings().flat()


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("cards.copper.cost", 1.5, "cards.copper.cost.*1.5.*whole number"),
        ("cards.copper.cost", False, "cards.copper.cost.*False.*whole number"),
        ("cards.copper.copies", -1, "cards.copper.copies.*-1.*out of range"),
        ("cards.copper.copies", 2000, "2,003 cards.*2,000"),
        ("cards.copper.type", "acton", "cards.copper.type.*Did you mean 'action'"),
        ("cards.copper.attack", "perhaps", "Setting cards.copper.attack: 'perhaps'"),
        ("cards.coper.cost", 1, "Did you mean 'cards.copper.cost'"),
        ("cards.copper.text", "", "never read.*text"),
    ],
)
def test_a_bad_setting_is_refused(sheet, key, value, message):
    with pytest.raises(kit.InputError, match=message):
        sheet()._settings(Base, READ).read({key: value})


def test_a_games_own_setting_called_cards_is_refused(sheet):
    class Clashing(kit.Settings):
        cards: int = kit.setting(5, "Cards in a hand.")

    with pytest.raises(kit.InputError, match=r"Clashing\.cards is in the way"):
        sheet()._settings(Clashing, READ)


@pytest.mark.slow
def test_the_largest_sheet(sheet):
    Card = sheet("Name,Qty,Type\n" + "".join(f"Card {n},2,kind {n}\n" for n in range(1000)))
    Settings = Card._settings(Base, READ)
    assert filled_rows(Card._record_type(READ), Settings().cards)[999].type == "kind 999"
    with pytest.raises(kit.InputError, match=r"Did you mean 'cards\.card_77\.type'") as error:
        Settings.read({"cards.crd_77.type": "kind 1"})
    assert len(str(error.value)) < 300


def test_the_record_that_rules_read(sheet):
    Card = sheet()
    record = filled_rows(
        Card._record_type(READ), Card._settings(Base, READ).read({"cards.militia.cost": 9}).cards
    )
    assert type(record) is Card._record_type(READ)
    assert len(record) == 3
    row = record[Card.MILITIA]
    assert (row.copies, row.cost, row.type, row.attack, row.weight) == (2, 9, "action", True, 0)
    with pytest.raises(AttributeError, match=r"cards\.csv.*Did you mean 'cost'.*weight, text"):
        _ = row.cots


def test_changing_a_number_changes_nothing_that_is_compiled(sheet):
    def key(text):
        Card = sheet(text)
        return fingerprint(Card, Card._record_type(READ))

    assert key(SHEET) == key(SHEET.replace("7,$0", "9,$2").replace("TBD", "Twice"))
    assert key(SHEET) == key(SHEET.replace("Treasure", "Action").replace("action ", "Treasure"))
    assert key(SHEET) != key(SHEET.replace("Militia", "Witch"))


def test_cards_reach_a_process_that_lacks_the_file(sheet, tmp_path):
    Card = sheet()
    Settings = Card._settings(kit.Settings, READ)
    unused = cloudpickle.dumps((Card, Settings, Card._record_type(READ), None))
    used = pickling.dumps((Card, Settings, Card._record_type(READ), Settings.read(FLAT)), ())
    (tmp_path / "cards.csv").unlink()
    code = f"""
import pickle, sys
for pickled in pickle.load(sys.stdin.buffer):
    Card, Settings, rows, sent = pickle.loads(pickled)
    from gameworks.kit.sheets.records import filled_rows
    values = Settings.read({{"cards.militia.cost": "9"}}).cards
    record = filled_rows(Card._record_type({READ!r}), values)
    assert type(record) is rows and sent in (None, Settings())
    print(record[Card.MILITIA].cost, record[Card["Throne Room"]].type)
"""
    sent = pickle.dumps([unused, used])
    done = subprocess.run([sys.executable, "-c", code], input=sent, capture_output=True)
    assert done.stdout.decode().split() == ["9", "action"] * 2, done.stderr.decode()


def suits_alike(rows):
    return (
        (rows[0].suit == rows[2].suit)
        + 2 * (rows[0].suit == rows[1].suit)
        + 4 * (rows[1].suit != rows[2].suit)
        + 8 * (rows[0].suit in ("blue", "red"))
        + 16 * (rows[1].suit not in ("blue", "red"))
    )


@pytest.mark.parametrize("compiled", [False, True])
def test_two_cells_of_a_column_of_words_can_be_compared(tmp_path, compiled):
    (tmp_path / "suits.csv").write_text("name,suit\nant,red\nbee,blue\ncat,red\n")
    cards, read = kit.cards(tmp_path / "suits.csv"), frozenset({"suit"})
    rows = filled_rows(cards._record_type(read), cards._settings(kit.Settings, read)().cards)
    assert EntryPoint(suits_alike, type(rows), compiled, "a test")(rows) == 13
