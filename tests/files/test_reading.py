"""Text, tables and numbers, as people save and type them."""

import io
import sys
from fractions import Fraction

import openpyxl
import pandas as pd
import pytest

import gameworks as gw
from gameworks.files.tables import Formula, column_letters, open_tables
from gameworks.kit import Options, read_text, setting
from gameworks.output.display import Result, TextTable
from gameworks.runs.arguments import checked_int

pytestmark = pytest.mark.quick

CARDS = [["My deck, v2"], [], ["Name", "Text"], ["Épée", "Draw 1,\nthen play"], ["Inn", "007"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Zoë;Ñ;ÅÄÖ", "# coding: cp1252\né", ""])
def test_text_is_read_in_each_encoding(tmp_path, text, encoding):
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a", 100) == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Name,Qty\nKsiążę,1\nŻółw,2\nŁucznik,3\n"),
        ("cp1251", "Name;Qty\nКузница;1\nДеревня;2\nВедьма;3\n"),  # noqa: RUF001
        ("cp1252", "Name,Text\nSmithy,Draw three – it’s good\nBäcker,Zwei Münzen\n"),
        ("cp932", "Name,Qty\nまほうつかい,1\n市場,2\nドラゴン,3\n"),
        ("mac-roman", "Name,Qty\nHérisson,1\nÉpée dorée,2\n"),
    ],
)
def test_a_code_page_is_detected(tmp_path, encoding, text):
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a", 100) == text


def test_too_little_text_to_tell_the_code_page_is_refused(tmp_path):
    (tmp_path / "a.csv").write_bytes("Name,Qty\nМеч,1\n".encode("cp1251"))  # noqa: RUF001
    with pytest.raises(gw.InputError, match="save as CSV UTF-8"):
        read_text(tmp_path / "a.csv", 100)


def headings_in(cells):
    return len({"Name", "Text"} & {*cells})


def save_workbook(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.active["D4"].number_format = "0.0"  # an empty cell that is in the file
    book.save(path)


@pytest.mark.parametrize("name", ["cards.csv", "cards.xlsx"])
def test_cells_are_text_in_their_true_rows(tmp_path, name):
    save_workbook(tmp_path / "cards.xlsx", CARDS)
    text = 'My deck, v2\n\nName;Text\nÉpée;"Draw 1,\nthen play"\nInn;007\n'
    (tmp_path / "cards.csv").write_text(text, encoding="utf-8", newline="\r\n")
    with open_tables(tmp_path / name, headings_in) as (table,):
        assert table.find_header(headings_in, 2).number == 3
        rows = {row.number: [row.cell(place) for place in range(4)] for row in table.rows}
    assert rows == {4: [*CARDS[3], "", ""], 5: [*CARDS[4], "", ""]}


def test_a_formula_without_its_value_is_not_an_empty_cell(tmp_path):
    save_workbook(tmp_path / "a.xlsx", [["Inn", "=1+2"]])
    with open_tables(tmp_path / "a.xlsx", headings_in) as (table,):
        cell = next(table.rows).cell(1)
    assert (cell, type(cell)) == ("=1+2", Formula)


def test_columns_are_lettered_as_in_a_spreadsheet():
    assert [column_letters(place) for place in (0, 25, 26, 702)] == ["A", "Z", "AA", "AAA"]


class NumberOptions(Options):
    whole: int = setting(1, "")
    real: float = setting(1.0, "", low=0.1)
    several: tuple[int, ...] = setting((), "")


@pytest.mark.parametrize("typed", ["1000", " 1e3", "1_000", "1,000", "1000.0", "1000.000", 1000.0])
def test_a_whole_number_may_be_typed_in_many_ways(typed):
    assert (
        checked_int("games", typed, 1, 9999) == NumberOptions.read({"whole": typed}).whole == 1000
    )


@pytest.mark.parametrize("typed", ["1.5", "1,5", "nan", "1e999999999", "", True, None])
def test_what_is_no_whole_number_is_refused(typed):
    with pytest.raises(gw.InputError, match="whole number"):
        checked_int("games", typed, 1, 9999)
    with pytest.raises(gw.InputError, match="whole number"):
        NumberOptions.read({"whole": typed})


def test_numbers_that_mean_one_thing_are_read_exactly():
    assert checked_int("seed", 2**64 - 1, 0, 2**64) == 2**64 - 1
    reals = [NumberOptions.read({"real": typed}).real for typed in ("1.000", "0.1", Fraction(1, 4))]
    assert reals == [1, 0.1, 0.25]
    assert NumberOptions.read({"several": "1,0,500"}).several == (1, 0, 500)
    with pytest.raises(gw.InputError, match="For one, write 1000"):
        NumberOptions.read({"several": "1,000"})


@pytest.mark.parametrize(
    "command",
    [
        "simulate pig --games 100.000",
        "simulate pig --seed 100.000",
        "simulate pig --set max_turns=100.000",
        "sweep pig --vary max_turns=50,100.000",
        "sweep pig --vary max_turns=100,000",
        "tune pig --vary max_turns=500..100.000 --target turns<9",
        "run games.toml",
        "run settings.toml",
    ],
)
def test_a_number_that_could_mean_two_things_is_refused(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    study = 'analysis = "simulate"\ngame = "pig"\n'
    (tmp_path / "games.toml").write_text(f"{study}games = 100.000")
    (tmp_path / "settings.toml").write_text(f"{study}settings.max_turns = 100.000")
    outcome = cli(*command.split())
    assert (outcome.code, "could" in outcome.err, "100000" in outcome.err) == (2, True, True)


class Lengths(Result):
    table, to_dict = pd.DataFrame(), dict

    def _blocks(self):
        return ["Léa and Łucja: −2", TextTable(["who", "turns"], [["a", "≥ 12"], ["b\x1b", "7"]])]


@pytest.mark.parametrize(
    ("encoding", "lines"),
    [
        ("utf-8", ["Léa and Łucja: −2", "a       ≥ 12"]),
        ("cp1252", ["Léa and \\u0141ucja: -2", "a      >= 12"]),
    ],
)
def test_a_result_prints_in_any_encoding(monkeypatch, encoding, lines):
    stream = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    monkeypatch.setattr(sys, "stdout", stream)
    print(Lengths())
    shown = stream.buffer.getvalue().decode(encoding).splitlines()
    assert shown == [lines[0], "", "who    turns", lines[1], "b\\x1b      7"]
