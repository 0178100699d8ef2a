"""Uncertain parameters, carried into every analysis."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import gameworks as gw
from gameworks.games.blackout.calibration.observer import write_sheet
from gameworks.games.blackout.calibration.posterior import PARAMETERS, Prior
from gameworks.games.blackout.calibration.result import calibrate
from gameworks.games.blackout.prior import normal_steps, shifted
from gameworks.stats.draws import BetweenDrawVariance, EstimateWithDraws
from gameworks.stats.intervals import Estimate
from gameworks.stats.sensitivity import sobol_sensitivity
from tests.wording import mentions

GAME = gw.game("blackout", 4)
STORED = Path(__file__).with_name("format_2")
"""Four adults who are alike, fitted to three simulated games, with 20 draws."""
MIXED = ["human:profile=teen", "human", "human", "human"]


def seated(file):
    return [f"human:file={file},person=seat_{seat}" for seat in range(4)]


def calibrated(table, seed, folder, **more):
    sheet, people = folder / f"{seed}.csv", folder / f"{seed}.toml"
    write_sheet(gw.simulate(GAME, table, 3, seed), sheet)
    people.write_text(calibrate(sheet, **more).to_toml())
    return seated(people)


def width(row):
    return row.high - row.low


def test_calibrated_people_are_drawn_by_default_and_then_cover_the_truth(tmp_path):
    table = calibrated("human", 5, tmp_path)
    run, sure = gw.simulate(GAME, table, 10_000, 1), gw.simulate(GAME, table, 10_000, 1, draws=0)
    assert all(row.low < 0.25 < row.high for row in run.win_rates().itertuples())
    assert not any(row.low < 0.25 < row.high for row in sure.win_rates().itertuples())
    assert mentions(str(run), "200 draws ... calibration for seat_0")
    assert run.table.draw[203] == 3 and "draw" not in sure.table

    old = Path(table[0].split("=")[1].split(",")[0])
    old.write_text(old.read_text().partition("# Joint")[0].replace("format_version = 2", ""))
    assert gw.simulate(GAME, table, 10_000, 1).table.equals(sure.table)
    assert "prior for seat_0" in str(gw.simulate(GAME, table, 100, 1, draws=10))


@pytest.mark.slow
def test_the_intervals_cover_the_true_shares_of_people_from_the_prior(tmp_path):
    lots, covered = np.random.default_rng(1), []
    for seed in range(100):
        people = [Prior("adult").values(lots.standard_normal(len(PARAMETERS))) for _ in range(4)]
        table = [gw.policy("human", **person) for person in people]
        truth = gw.simulate(GAME, table, 40_000, seed).win_rates().share
        found = gw.simulate(GAME, calibrated(table, seed, tmp_path), 40_000, seed).win_rates()
        covered += ((found.low <= truth) & (truth <= found.high)).tolist()
    print(f"{sum(covered)} of {len(covered)} intervals cover the true share.")
    assert 0.90 <= np.mean(covered) <= 0.98


def test_each_game_is_that_of_its_draws_parameters_in_every_mode():
    run = gw.simulate(GAME, "human:span=7", 40, 1, draws=10)
    drawn = {
        name: float(f"{shifted(name, value, normal_steps('adult', name, 10)[3]):.6g}")
        for name, value in Prior("adult").centre.items()
    }
    plain = gw.simulate(GAME, gw.policy("human", **drawn | {"span": 7}), 40, 1).table
    assert run.table.drop(columns="draw")[3::10].equals(plain[3::10])
    in_python = gw.simulate(GAME, "human:span=7,mode=python", 12, 1, draws=10)
    assert in_python.table.equals(run.table[:12])
    assert run.replay(13).turns[-1].number == run.table.turns[13]


def test_the_interval_is_that_of_the_draws_and_not_of_their_luck():
    many = gw.simulate(GAME, MIXED, 100_000, 1, draws=50)
    by_draw = many.table.groupby("draw")
    ends = np.quantile(by_draw.win_0.mean(), [0.025, 0.975], method="weibull")
    assert many.win_rates().loc[0, ["low", "high"]].tolist() == pytest.approx(ends, abs=0.01)
    # Among adults ties hardly hang on the draw, but a hundred games of each scatter widely.
    few = gw.simulate(GAME, "human", 5000, 1, draws=50)
    lucky = (few.table.outcome == "tie").groupby(few.table.draw).mean().quantile([0.025, 0.975])
    assert width(few.outcomes().loc["tie"]) < 0.75 * np.ptp(lucky)
    assert many.win_rates().games_to_settle.isna().all()


@pytest.mark.parametrize(
    ("ask", "measure"),
    [
        (lambda **k: gw.compare(GAME, {"pardons": [4, 0, 0, 0]}, MIXED, 6000, **k), "win_0"),
        (lambda **k: gw.sweep(GAME, {"placer_edge": [0]}, MIXED, 6000, rotate=True, **k), "win_0"),
        (lambda **k: gw.tune(GAME, {"placer_edge": [0]}, "tie<1", MIXED, 300, **k), "win_0"),
        (lambda **k: gw.tournament(GAME, MIXED[:2], 1000, **k), "win_share"),
        (lambda **k: gw.skill(GAME, None, 300, ladder=MIXED[:2], tactics=[], **k), "win_share"),
    ],
)
def test_every_analysis_carries_the_draws(ask, measure):
    sure, drawn = ask(seed=1), ask(seed=1, draws=20)
    narrow, wide = (each.table.query(f"measure == {measure!r}").iloc[0] for each in (sure, drawn))
    assert width(wide) > 3 * width(narrow) and wide.low < narrow.value < wide.high
    assert drawn.to_dict()["drawn"] == {"teen": "the prior", "adult": "the prior"}
    assert "games would settle" not in str(drawn)


def test_card_impact_and_traits_carry_the_draws():
    sure, drawn = (gw.card_impact(GAME, None, 2000, 1, draws=n).table.loc["red"] for n in (0, 10))
    assert drawn.turns_high - drawn.turns_low > 3 * (sure.turns_high - sure.turns_low)
    assert 0 < drawn.lander_low < drawn.lander_effect < drawn.lander_high
    ages = GAME.with_settings({"people.ages": [14, 30, 40, 50]})
    assert width(gw.simulate(ages, MIXED, 6000, 1, draws=20).win_rates("age_rank").loc[0]) > 0.1


def test_a_spread_is_that_under_each_draw_and_not_that_of_their_mean():
    table = seated(STORED / "people.toml")
    run = gw.simulate(GAME, table, 20_000, 1, draws=20)
    each = np.ptp(run.table.groupby("draw").mean(numeric_only=True).filter(like="win_"), axis=1)
    found = gw.sweep(GAME, {"placer_edge": [2]}, table, 20_000, 1, draws=20).table
    spread = found.set_index("measure").value["seat_spread"]
    assert spread == pytest.approx(each.mean(), abs=0.01) and spread > np.ptp(run.win_rates().share)


def test_rotation_is_not_taken_for_the_spread_of_the_draws():
    from gameworks.analysis.shared.cycles import rotating, turn_of
    from gameworks.runs.arguments import interval_options, match_of

    for count in (11, 12):
        match = match_of(GAME, MIXED, 1, options=interval_options(draws=count))
        cycle = rotating(match)
        turns = turn_of(np.arange(4 * count), cycle.columns.draws, len(cycle.tables))
        assert (range(4) == np.sort(turns.reshape(4, count), axis=0).T).all()


def test_a_stored_run_with_draws_opens_and_goes_on(tmp_path, monkeypatch, cli):
    """Format 3 of stored runs, with format 2 of people."""
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "copy"))
    table = seated("people.toml")
    assert str(gw.load("run")) == str(gw.simulate(GAME, table, 200, 1, draws=20))
    assert not cli("resume", "run", "--games", 300).code and not cli("verify", "run").code
    assert gw.load("run").table.equals(gw.simulate(GAME, table, 300, 1, draws=20).table)
    assert json.loads(Path("run/_manifest.json").read_text())["format_version"] == 3
    with pytest.raises(gw.InputError, match="20 draws, not 10"):
        gw.simulate(GAME, table, 400, 1, draws=10, out="run")
    people = Path("people.toml")
    people.write_text(people.read_text().replace("span = [", "span = [1", 1).replace("[1-", "[-1"))
    outcome = cli("resume", "run")
    assert outcome.code == 2 and "other games" in outcome.err
    assert "the draws" in outcome.err


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("format_version = 2", "format_version = 3", "Upgrade Gameworks"),
        ("format_version = 2", 'format_version = "2"', "with no quotes"),
        ("span = [", "span = [0,", "seat_0.*damaged"),
        ("[people.seat_3]", "[people.Ana]", "seat_3.*no such person"),
    ],
)
def test_a_faulty_file_of_draws_is_explained(old, new, complaint, tmp_path):
    (tmp_path / "p.toml").write_text((STORED / "people.toml").read_text().replace(old, new, 1))
    with pytest.raises(gw.InputError, match=complaint):
        gw.simulate(GAME, seated(tmp_path / "p.toml"), 10, draws=20)


@pytest.mark.parametrize(
    ("ask", "complaint"),
    [
        (lambda: gw.simulate("pig", draws=50), "nothing to draw"),
        (lambda: gw.simulate(GAME, draws=3), "too few"),
        (lambda: gw.simulate(GAME, draws=50, precision=0.01), "a precision"),
        (lambda: gw.simulate(GAME, seated(STORED / "people.toml"), draws=50), "holds 20 draws"),
    ],
)
def test_draws_that_cannot_be_played_are_refused(ask, complaint):
    with pytest.raises(gw.InputError, match=complaint):
        ask()


def test_sobols_indices_are_those_of_a_planted_function():
    lots = np.random.default_rng(1)
    steps = dict(zip("abcdefgh", lots.standard_normal((8, 1000)), strict=True))
    a, b, c, *_ = steps.values()
    real = 2 * a + b + c + a * b  # its variance is 4 + 1 + 1 + 1
    values = real + lots.standard_normal(1000)
    found = sobol_sensitivity(
        EstimateWithDraws.of(Estimate(0, 0, 0), values, BetweenDrawVariance(True, 7 / 8)), steps
    )
    assert list(found) == ["a", "b", "c"]
    assert 7 * np.array(list(found.values())) == pytest.approx(
        np.array([(4, 5), (1, 2), (1, 1)]), abs=0.5
    )
    assert (
        sobol_sensitivity(
            EstimateWithDraws.of(Estimate(0, 0, 0), values, BetweenDrawVariance(False)), steps
        )
        == {}
    )


@pytest.mark.slow
def test_blackouts_report_says_what_survives_the_prior_and_what_drives_it():
    report = gw.report("blackout", games=100_000, seed=1, strongest="human:tactics=sharp")
    drawn = report.verdicts.query("kind == 'draws'").set_index("finding")
    assert drawn.verdict["Over 10% of games end in a tie"] == "holds"
    child = report.drivers.query("finding.str.contains('The child')").iloc[0]
    assert (child.who, child.parameter) in {("child", "rt_mu"), ("child", "span")}
    assert "most on the child's" in report.findings[0]
