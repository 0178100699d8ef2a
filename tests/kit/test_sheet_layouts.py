"""Sheets as designers keep them: each is read rightly, or refused with an argument that works."""

import re
import zipfile

import openpyxl
import pytest

import gameworks as gw
from gameworks import kit

pytestmark = [pytest.mark.filterwarnings("error::UserWarning"), pytest.mark.quick]

DECK = "Name,Qty,Points,Text\nOak,9,1,\nElm,6,2,Tall\nYew,3,5,\n"
COPIES = {"oak": 9, "elm": 6, "yew": 3}


async def play(state):
    state.score[0] = state.cards[0].copies
    kit.best_score_wins(state)


def rules_with(cards):
    return kit.Rules(name="trees", players=range(1, 2), cards=cards, state=kit.State, play=play)


def cells(cards, column):
    values = cards._settings(kit.Settings, frozenset([column]))().flat()
    return [values[f"cards.{label}.{column}"] for label in cards]


@pytest.fixture
def load(tmp_path):
    def read(text, **arguments):
        (tmp_path / "cards.csv").write_text(text, "utf-8")
        return kit.cards(tmp_path / "cards.csv", **arguments)

    return read


@pytest.fixture
def deck(load):
    def read(text, **arguments):
        cards = load(text, **arguments)
        settings = gw.game(rules_with(cards)).settings
        return {label: settings.cards[cards[label]].copies for label in cards}

    return read


def advised(read, text, argument, **arguments):
    """The first value that the refusal offers for an argument, read as Python."""
    with pytest.raises(kit.InputError) as refusal:
        read(text, **arguments)
    return arguments | eval(f"dict({re.search(f'`({argument}=.*?)`', str(refusal.value))[1]})")


@pytest.mark.parametrize(
    "text",
    [
        DECK + "All trees,18,8,\n",
        DECK + "Summe,18,,\n",
        DECK + "Gesamt,18,36,points in the deck\n",
        DECK + "\nИтого,18,2.7,\n",  # noqa: RUF001
        DECK + "Total,17,,\n",
        DECK + "Note,,,Elms are too strong\n",
        DECK + "\nPrint on thick paper\n",
        DECK + "\nVersion,2,,\n",
        DECK + ",4,1,\n",
        DECK.replace("Oak", "Deck size,18,,\nOak"),
        DECK.replace("Oak", "Common,,,\nOak").replace("Yew", "Rare,,,\nYew"),
        DECK.replace("Yew", "Leafy,15,3,\n\nYew") + "Everything,18,8,\n",
        "Name,Qty\nOak,9\nElm,6\nYew,3\nSum,18\n",
        "Name,Qty\nOak,9\nElm,6\nYew,3\n\nAsk the printer\n",
    ],
)
def test_totals_and_notes_do_not_become_cards(deck, text):
    assert deck(text, **advised(deck, text, "skip")) == COPIES


@pytest.mark.parametrize("row", ["Total,18,8,", ",18,,", ",18,8,in all", ",0,0,", ",,,an idea"])
def test_what_is_surely_no_card_is_skipped(deck, row):
    assert deck(DECK + row) == COPIES


@pytest.mark.parametrize(
    "text",
    [
        "Name,Qty\nA,1\nB,2\nC,3\n",
        "Name,Qty\nA,2\nB,\nC,\n",
        "Name,Qty,Cost\nA,4,1\nB,4,2\nC,8,5\n",
        "Name,Qty,Cost\nA,4,2\nB,4,3\nC,4,5\n",
        "Name,Qty,Cost\nA,4,2\n\nB,,3\nTotal War,1,\n",
        "Name,Qty,Type\nA,5,gem\nB,5,ore\nC,10,gem\n",
        "Name,Qty,Cost,Type\nA,2,1,gem\nB,,,gem\nC,3,1,ore\n",
        "Name,Text\nA,Draw one\nB,\nC,Draw two\n",
    ],
)
def test_ordinary_cards_are_not_taken_for_totals(deck, text):
    assert len(deck(text)) == 3


def test_a_card_that_looks_like_a_note_can_be_kept(deck):
    text = DECK + "Stump,,,\n"
    assert deck(text, **advised(deck, text, "keep")) == COPIES | {"stump": 1}


@pytest.mark.parametrize("heading", ["Number", "#", "Qty in deck", "Cards", "Anzahl"])
def test_an_unknown_heading_does_not_give_one_of_each(deck, heading):
    text = DECK.replace("Qty", heading)
    assert deck(text, **advised(deck, text, "copies_column")) == COPIES
    assert deck(text, copies_column=None) == dict.fromkeys(COPIES, 1)
    assert deck("Name,Cost\nCrown,0\nPebble,0") == {"crown": 1, "pebble": 1}


def test_prices_and_serial_numbers_are_not_taken_for_copies(deck):
    text = "No.,Name,Price\n" + "".join(f"{n},Tree {n},$4\n" for n in range(1, 7))
    assert list(deck(text).values()) == [1] * 6


def test_headings_in_another_language(deck):
    text = "Mes arbres\n\nNom;Quantité;Texte\nOak;9;un, deux, trois, quatre\nElm;6;\nYew;3;\n"
    arguments = advised(deck, text, "copies_column", **advised(deck, text, "name_column"))
    assert deck(text, **arguments) == COPIES


def test_a_sheet_with_no_names(load):
    text = "Suit;Rank\nred;1\nred;2\nblue;1\n"
    cards = load(text, **advised(load, text, "name_column"))
    assert (list(cards), cells(cards, "rank")) == (["red_1", "red_2", "blue_1"], [1, 2, 1])
    cards = load(text, name_column=None)
    assert (cards.CARD_3, cells(cards, "suit")) == (2, ["red", "red", "blue"])


def test_a_name_in_two_decks(deck):
    text = "Name,Qty,Wood\nOak,9,north\nElm,6,north\nOak,2,south\n"
    copies = deck(text, **advised(deck, text, "name_column"))
    assert copies == {"oak_north": 9, "elm_north": 6, "oak_south": 2}


def test_marked_numbers(load):
    def costs(text, **arguments):
        return cells(load(text, **arguments), "cost")

    text = "Name,Cost\nA,$4\nB,$2*\nC,3+\nD,-1 wood\nE,X\nF,0.5 (each)\n"
    arguments = advised(costs, text, "replace", **advised(costs, text, "numbers"))
    assert costs(text, **arguments) == [4, 2, 3, -1, 0, 0.5]
    for several in ("1-2", "1½", "2 wood 1 ore"):
        with pytest.raises(kit.InputError, match="not a number"):
            costs(f"Name,Cost\nA,{several}\n", numbers="Cost")


def test_a_heading_that_python_would_not_take(load):
    cards = load("Name,DEF,2 Players\nA,3,x\n")
    assert (cells(cards, "def_"), cells(cards, "column_2_players")) == ([3], [True])
    with pytest.raises(AttributeError, match="Did you mean 'def_'"):
        _ = cards._record_type(frozenset())()[0].deff


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"name_column": "Nme"}, "Did you mean 'Name'"),
        ({"copies_column": "Qt"}, "Did you mean 'Qty'"),
        ({"copies_column": 2}, "one heading"),
        ({"numbers": ["Pints"]}, "Did you mean 'Points'"),
        ({"skip": ["Oka"]}, "Did you mean 'Oak'"),
        ({"keep": [99]}, "Row 99"),
        ({"replace": ["X"]}, "takes a dict"),
    ],
)
def test_a_bad_argument_is_refused(load, arguments, cause):
    with pytest.raises(kit.InputError, match=cause):
        load(DECK, **arguments)


def test_merged_cells_in_xlsx(tmp_path):
    book = openpyxl.Workbook()
    rows = [
        ["Card"],
        ["Name", "Qty", "Type", "Cost"],
        ["Oak", 9, "leaf", 2],
        ["Elm", 6],
        ["Yew", 3],
    ]
    for row in rows:
        book.active.append(row)
    for area in ("A1:D1", "C3:C4", "D3:D5"):
        book.active.merge_cells(area)
    book.save(tmp_path / "cards.xlsx")
    cards = kit.cards(tmp_path / "cards.xlsx")
    assert (cells(cards, "type"), cells(cards, "cost")) == (["leaf", "leaf", ""], [2, 2, 2])


def test_merged_headings_are_no_cards(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Set", "Name", "Cost"], [None, None, "wood"], ["Common"], ["a", "Oak", 2]):
        book.active.append(row)
    for area in ("B1:B2", "A3:C3"):
        book.active.merge_cells(area)
    path = tmp_path / "cards.xlsx"
    book.save(path)
    assert list(kit.cards(path, **advised(kit.cards, path, "skip"))) == ["oak"]


ODS = """<o:document-content xmlns:o="{0}office:1.0" xmlns:t="{0}table:1.0" xmlns:x="{0}text:1.0"
xmlns:s="{0}style:1.0"><o:automatic-styles><s:style s:name="unseen">
<s:table-properties t:display="false"/></s:style></o:automatic-styles><o:body><o:spreadsheet>
<t:table t:name="Old" t:style-name="unseen"><t:table-row>{name}</t:table-row></t:table>
<t:table t:name="Deck">
<t:table-row t:number-rows-repeated="2"><t:table-cell/></t:table-row>
<t:table-row>{name}<t:table-cell><x:p>Qty</x:p></t:table-cell>
 <t:table-cell><x:p>Cost</x:p></t:table-cell><t:table-cell><x:p>Odds</x:p></t:table-cell></t:table-row>
<t:table-row><t:table-cell><o:annotation><x:p>why?</x:p></o:annotation>
 <x:p>Old<x:s/><x:span>Oak</x:span></x:p></t:table-cell>
 <t:table-cell o:value="9"><x:p>9</x:p></t:table-cell>
 <t:table-cell o:value="1.125" t:number-rows-spanned="2"><x:p>1,13</x:p></t:table-cell>
</t:table-row>
<t:table-row><t:table-cell><x:p>Elm</x:p></t:table-cell><t:table-cell/><t:covered-table-cell/>
 <t:table-cell o:value="0"><x:p>#DIV/0!</x:p></t:table-cell></t:table-row>
<t:table-row t:number-rows-repeated="1048570">
 <t:table-cell t:number-columns-repeated="16384"/></t:table-row>
</t:table></o:spreadsheet></o:body></o:document-content>""".format(
    "urn:oasis:names:tc:opendocument:xmlns:", name="<t:table-cell><x:p>Name</x:p></t:table-cell>"
)


def test_an_ods_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "cards.ods", "w") as file:
        file.writestr("content.xml", ODS)
    cards = kit.cards(tmp_path / "cards.ods")
    assert list(cards) == ["old_oak", "elm"]
    assert (cells(cards, "copies"), cells(cards, "cost")) == ([9, 1], [1.125, 1.125])
    with pytest.raises(kit.InputError, match=r"Deck, row 5, column D .* formula that failed"):
        cells(cards, "odds")
