"""A report's sentences, charts and tables say the same, and it keeps to its time."""

import re
from pathlib import Path

import pytest

import gameworks as gw
from gameworks.reports.evidence import Evidence
from tests.analysis.helpers import bazaar, keenest, quest
from tests.wording import mentions

NUMBER = re.compile(r"\d[\d,]*\.?\d*")
REPORTS = {
    "faction and seat": lambda: gw.report(
        quest(head_start=[3, 0]), "keen", 4000, 1, strongest="keen"
    ),
    "card": lambda: gw.report(bazaar(wine_points=12), keenest, 12_000, 1, strongest=keenest),
}


@pytest.fixture(scope="module", params=REPORTS)
def report(request):
    return REPORTS[request.param]()


def numbers(text):
    return [float(each.replace(",", "")) for each in NUMBER.findall(text)]


def test_each_result_in_a_sentence_is_in_a_table_of_its_section(report):
    checked = 0
    for section in report._sections:
        grids = [each.grid for each in section.exhibits] + list(section.appendices.values())
        cells = " ".join(cell.partition("\n")[0] for g in grids for row in g.rows for cell in row)
        for entry in section.entries:
            for name in entry.finding.facts.keys() & {
                "best_mean",
                "worst_mean",
                "mean",
                "with_it",
                "without",
                "turns",
            }:
                said = format(entry.finding.facts[name] or "")
                if said and said in entry.finding.text:
                    checked += 1
                    assert numbers(said)[0] in numbers(cells), entry.finding.text
    assert checked >= 4


def test_a_chart_draws_its_tables_figures_and_the_interval_that_decides(report):
    charts = [e for s in report._sections for e in s.exhibits if getattr(e.picture, "dots", None)]
    for exhibit in charts:
        dots, rows = exhibit.picture.dots, exhibit.grid.rows
        (left, low), *_, (right, high) = [
            (at, float(t.replace("−", "-").replace(",", ""))) for at, t in dots.ticks
        ]
        has_verdicts = exhibit.grid.header[-1] == "Verdict"
        for (label, places, verdict), row in zip(dots.rows, rows, strict=True):
            assert (label, verdict) == (row[0], row[-1] if has_verdicts else None)
            if places:
                shown = float(re.match(r"[^%\n]+", row[-1 - has_verdicts])[0].replace("−", "-"))
                assert low + (places[0] - left) * (high - low) / (right - left) == pytest.approx(
                    shown, abs=0.11
                )
            if verdict in ("fair", "favoured", "handicapped"):
                is_inside = dots.band[0] <= places[1] and places[2] <= dots.band[1]
                is_clear = places[1] > dots.band[1] or places[2] < dots.band[0]
                assert is_inside if verdict == "fair" else is_clear
    assert len(charts) >= 3


def test_an_advised_gain_is_no_larger_than_its_flaw(report):
    for entry, advice in (each for each in report._summary.problems if each[1]):
        if entry.fault.is_weak_option:  # its effect is told as how often it is taken
            continue
        before, after = (
            [float(n) for n in re.findall(r"([\d.]+)%", text)[:2]]
            for text in (entry.finding.detail, advice.effect)
        )
        assert abs(after[0] - after[1]) < abs(before[0] - before[1])
    assert not report._summary.problems[0][0].fault.is_weak_option and report.changes


def test_every_problem_gets_advice_and_none_stands_below_nothing_to_change(report):
    data = report.to_dict()
    assert all(each["advice"] for each in data["findings"] if each["tone"] == "problem")
    assert "Nothing needs changing" not in data["changes_summary"]


def test_no_key_or_term_of_ours_comes_before_the_replays_and_the_method(report):
    page = report._page.partition('<section id="replays">')[0].partition("<body>")[2]
    text = re.sub(r"(?s)<svg.*?</svg>|<[^>]*>", " ", page)
    assert not re.findall(
        r"(?i)\b(?:firing|lander|must|variant|sobol|seat \d|learned)\b|\w[=_]\w", text
    )


def test_a_stopped_report_writes_what_it_has(cli, tmp_path, monkeypatch):
    def interrupt(evidence):
        raise KeyboardInterrupt

    monkeypatch.setattr(Evidence, "_play_other_sizes", interrupt)
    file = tmp_path / "pig.html"
    done = cli("report", "pig", "--policy", "hold", "--games", 5000, "--seed", 1, "--out", file)
    assert mentions(
        done.out, "was stopped ... first player ... Not checked: Other numbers of players"
    )
    assert "was stopped" in Path(file).read_text("utf-8")


def test_a_report_whose_time_has_run_out_says_what_it_left(monkeypatch):
    monkeypatch.setattr("gameworks.reports.build.WRITING_SECONDS", 60)
    report = gw.report("pig", "hold", seed=1, minutes=0.1)
    assert mentions(report, "time ran out ... Not checked") and "--minutes 0.1" in report.command
