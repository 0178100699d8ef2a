"""The page of findings shows what the experiments print, and its sentences follow from that."""

import re
import runpy
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SCRIPTS = sorted(script.stem for script in (ROOT / "experiments").glob("*.py"))
SCRIPTS.remove("best_replies")  # It trains, and another machine trains another bot.
FINDINGS = (ROOT / "docs/explanation/findings.md").read_text("utf-8")
FIGURE = r"[-+]?\d+\.\d+"
FEW_GAMES = 1000
RUN_IN_CI = "gigantomaskmarade_mask"
# In half-widths of a 95% interval: about four standard errors, as some 150 figures are compared.
TOLERANCE = 2


def first_table(text):
    lines = re.search(r"(^\|.*\n)+", text, re.M)[0].splitlines()
    header, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
    return header, rows


def documented(script):
    return first_table(FINDINGS[FINDINGS.index(f"`python experiments/{script}.py`") :])


def figures(cell):
    """Without their interval."""
    return [float(figure) for figure in re.findall(FIGURE, re.split("[(±]", cell)[0])]


def half_width(cell, printed):
    if ends := re.search(rf"\(({FIGURE}) to ({FIGURE})\)", cell):
        return (float(ends[2]) - float(ends[1])) / 2
    own, shared = re.search(rf"± ({FIGURE})", cell), re.search(rf"within ({FIGURE})", printed)
    return float((own or shared)[1])


def label(row):
    return tuple(cell for cell in row[:2] if not figures(cell))


def values(script):
    """The first figure in each cell of a documented table, by row."""
    _, rows = documented(script)
    return {row[0].strip("`"): [figures(cell)[0] for cell in row[1:]] for row in rows}


@pytest.fixture
def output(monkeypatch, capsys):
    def run(script, *arguments):
        monkeypatch.setattr(sys, "argv", [script, *map(str, arguments)])
        runpy.run_path(str(ROOT / "experiments" / f"{script}.py"), run_name="__main__")
        return capsys.readouterr().out

    return run


@pytest.mark.slow
@pytest.mark.parametrize("script", SCRIPTS)
def test_a_table_is_exactly_what_its_experiment_prints(script, output):
    assert first_table(output(script)) == documented(script)


@pytest.mark.parametrize(
    "script", [pytest.param(s, marks=[] if s == RUN_IN_CI else pytest.mark.slow) for s in SCRIPTS]
)
def test_a_short_experiment_on_other_seeds_agrees_with_its_table(script, output):
    printed = output(script, "--games", FEW_GAMES, "--seed", 100)
    (header, rows), (shown_header, shown_rows) = first_table(printed), documented(script)
    assert header == shown_header
    found = {label(row): row for row in rows}
    for shown_row in shown_rows:
        if label(shown_row) not in found:  # a short search may pick another change
            assert script == "gigantomaskmarade_fair_seats" and shown_row[1] != "none"
            continue
        for cell, shown in zip(found[label(shown_row)], shown_row, strict=True):
            if figures(shown):
                allowed = TOLERANCE * half_width(cell, printed)
                assert figures(cell) == pytest.approx(figures(shown), abs=allowed), shown_row


def test_the_mask_costs_a_good_player_a_point_or_so_and_a_careless_one_far_more():
    for *greedy, careless in values("gigantomaskmarade_mask").values():
        assert all(-1.5 < gain < 0 for gain in greedy)
        assert careless < 3 * min(greedy)


def test_only_two_chicks_need_a_change_and_one_pouss1_fewer_is_the_best():
    _, rows = documented("gigantomaskmarade_fair_seats")
    assert [row[0] for row in rows if row[1] == "none" and row[3] == "fair"] == ["3", "4", "5"]
    evenest = min((row for row in rows if row[0] == "2"), key=lambda row: max(figures(row[2])))
    assert (evenest[1], evenest[3]) == ("`deck.pouss1=1`", "fair")


def test_the_rulings_that_matter_most_are_those_named():
    changes = values("gigantomaskmarade_rulings")

    def by_effect_on(column, least):
        sizes = {name: abs(row[column]) for name, row in changes.items()}
        ranked = sorted((name for name in sizes if sizes[name] >= least), key=sizes.get)
        return list(dict.fromkeys(name.partition("=")[0] for name in reversed(ranked)))

    assert by_effect_on(0, 2) == ["face_up_cards", "tunnels"]
    assert by_effect_on(1, 0.5) == ["mask_refusal", "tunnels"]
    assert by_effect_on(3, 0.01) == ["bokado_finish"]


def test_a_child_hardly_ever_wins_and_needs_10_to_13_pardons():
    header, rows = documented("blackout_child")
    needed = [int(header[n]) for row in rows for n, cell in enumerate(row) if "**" in cell]
    assert (needed[0], needed[-1], needed) == (13, 10, sorted(needed, reverse=True))
    assert max(row[1] for row in values("blackout_child").values()) < 0.5


def test_reflexes_decide_most_and_a_childs_memory_costs_about_two_thirds():
    lost = values("blackout_reflexes_or_memory")
    for column, players in enumerate((3, 5, 7)):
        ranked = sorted(lost, key=lambda faculty: -lost[faculty][column])
        assert ranked[:2] == ["reflexes", "memory"]
        assert lost["memory"][column] / (100 / players) == pytest.approx(2 / 3, abs=0.05)


def test_seats_ties_and_the_child_survive_the_prior_but_not_the_pardons_or_the_ranking():
    seat, ties, turns, child, pardoned, reflexes, _, ranking = (
        [float(end) for end in re.findall(FIGURE, row[2])[1:]]
        for row in documented("blackout_uncertain_people")[1]
    )
    assert seat == pytest.approx([20, 20], abs=1) and ties == pytest.approx([29, 29], abs=1)
    assert list(map(round, turns)) == [24, 30] and child[1] < 25 / 2 and reflexes[1] < -5
    assert pardoned[0] < 5 and pardoned[1] > 95 and ranking[0] < 0 < ranking[1]


@pytest.mark.slow
def test_the_best_replies_are_about_as_strong_as_the_page_says(output):
    (_, rows), (_, shown) = first_table(output("best_replies")), documented("best_replies")
    assert [figures(row[3])[0] for row in rows] == pytest.approx(
        [figures(row[3])[0] for row in shown], abs=2
    )


def test_a_learned_player_keeps_the_findings_but_for_the_chicks_length():
    found = {
        (row[0][0], row[1]): [figures(cell)[0] for cell in row[2:]]
        for row in documented("learned_players")[1]
    }
    own, learned = found["L", "turns"]
    assert learned / own == pytest.approx(6 / 5, abs=0.05)
    assert abs(found["L", "first seat's share"][1] - 25) < 1
    assert found["L", "last seat's share"][1] == pytest.approx(24, abs=0.3)
    for card in ("Bokado", "Masque"):
        assert found["L", f"a firing of {card}"][1] > found["L", f"a firing of {card}"][0] > 0
    assert all(round(abs(a - b), 1) <= 1 for (game, _), (a, b) in found.items() if game == "B")
