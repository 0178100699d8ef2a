"""The statistics of calibration, on simulated sheets whose true parameters are known."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, special, stats

import gameworks as gw
from gameworks.games.blackout.calibration.observer import write_sheet
from gameworks.games.blackout.calibration.posterior import PARAMETERS, Prior
from gameworks.games.blackout.calibration.result import calibrate
from gameworks.games.blackout.calibration.tasks import REACTION
from gameworks.games.blackout.people import PROFILES, profile_values
from gameworks.policies.base import policy_spec

HEADER = "player,task,load,result,roller,placer,count,game\n"


def fitted(tmp_path, rows, **options):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(HEADER + rows)
    return calibrate(sheet, **options)


def by_name(result):
    return result.table.set_index(["player", "parameter"])


def recover(path, people, games, seed, video, settings=None):
    """The fit of a simulated sheet, beside the truth."""
    game = gw.game("blackout", len(people), settings)
    run = gw.simulate(game, [policy_spec("human", person) for person in people], games, seed)
    write_sheet(run, path, video)
    table = calibrate(path).table
    path.unlink()
    seats = table.player.str.removeprefix("seat_").astype(int)
    table["truth"] = [people[seat][name] for seat, name in zip(seats, table.parameter, strict=True)]
    return table.assign(covered=table.truth.between(table.low, table.high))


def evenings(path, count, video):
    """Three games of 3 to 7 people, whose true parameters are drawn from the prior."""
    rng = np.random.default_rng(1)
    for seed in range(count):
        people = [Prior("adult").values(rng.normal(size=15)) for _ in range(3 + seed % 5)]
        yield recover(path, people, 3, seed, video)


@pytest.mark.slow
def test_a_large_sheet_from_a_video_recovers_every_parameter(tmp_path):
    people = [profile_values(profile) for profile in PROFILES]
    table = recover(tmp_path / "large.csv", people, 1000, seed=1, video=True)
    error = np.log(table.value / table.truth)
    standard_error = np.log(table.high / table.low) / 3.92
    assert (error.abs() < 3.5 * standard_error).all()
    assert error.abs().median() < 0.06
    assert set(table.evidence) == {"some"}


@pytest.mark.slow
def test_a_large_sheet_of_losers_recovers_all_but_the_speed_that_all_share(tmp_path):
    people = [profile_values(profile) for profile in PROFILES]
    table = recover(tmp_path / "large.csv", people, 1000, seed=1, video=False)
    timed = table.parameter.isin(REACTION)
    error = np.log(table.value / table.truth)[~timed]
    assert (error.abs() < 3.5 * np.log(table.high / table.low)[~timed] / 3.92).all()
    speeds = table.pivot(index="player", columns="parameter", values="value").eval("rt_mu + rt_tau")
    assert list(speeds.sort_values().index) == ["seat_2", "seat_1", "seat_3", "seat_0"]


@pytest.mark.slow
@pytest.mark.parametrize("video", [False, True])
def test_the_intervals_of_an_evening_cover_the_truth(tmp_path, video):
    table = pd.concat(evenings(tmp_path / "evening.csv", 12, video))
    assert 0.92 < table.covered[table.evidence == "some"].mean() < 0.98


@pytest.mark.slow
@pytest.mark.parametrize("video", [False, True])
def test_each_parameters_interval_covers_the_truth_95_times_in_100(tmp_path, video):
    table = pd.concat(evenings(tmp_path / "evening.csv", 200, video))
    coverage = table.groupby("parameter").covered.mean()
    print(
        f"\nvideo={video}: {table.covered.mean():.1%} of {len(table):,} intervals cover;", end=" "
    )
    print(f"by parameter, {coverage.min():.1%} to {coverage.max():.1%}")
    assert coverage.between(0.925, 0.975).all()
    assert table.covered.mean() == pytest.approx(0.95, abs=0.01)


def test_one_chance_has_the_posterior_that_integration_gives(tmp_path):
    row = by_name(fitted(tmp_path, "Ana,bare,,ok,,,28\nAna,bare_monkey,,wrong,,,12\n"))
    row = row.loc["Ana", "impulse"]
    odds = np.linspace(-6, 3, 4000)
    density = stats.norm.pdf(odds, special.logit(0.12), 0.8)
    density *= stats.binom.pmf(12, 40, special.expit(odds))
    below = integrate.cumulative_trapezoid(density, odds, initial=0)
    exact = special.expit(np.interp([0.025, 0.5, 0.975], below / below[-1], odds))
    assert [row.low, row.value, row.high] == pytest.approx(exact, abs=0.01)


def test_it_says_which_parameters_the_sheet_says_nothing_about(tmp_path):
    result = fitted(tmp_path, "Ana,recite,7,wrong,,,9\nAna,answer,0,ok\n", profile="senior")
    table = by_name(result).loc["Ana"]
    silent = table[table.evidence == "none"]
    assert set(PARAMETERS) - set(silent.index) == {"span", "span_spread", "omission", "slip"}
    assert silent.value.to_dict().items() <= profile_values("senior").items()
    assert (table.evidence["span"], table.evidence["slip"]) == ("some", "little")
    assert "nothing about rt_mu, rt_sigma, rt_tau, anticipation," in " ".join(str(result).split())


def test_each_player_can_start_from_a_profile_of_their_own(tmp_path):
    table = by_name(fitted(tmp_path, "Ana,bare,,ok\nBo,bare,,ok\n", profiles={"BO": "Child"}))
    assert (table.value["Ana", "span"], table.value["Bo", "span"]) == (9, 6)


def test_a_lost_race_speaks_of_those_at_that_table_alone(tmp_path):
    rows = "Ana,blue,,lost,,,30,1\nBo,bare,,ok\nCy,blue,,won\nDee,bare,,ok,,,,2\n"
    result = fitted(tmp_path, rows)
    anticipation = by_name(result).xs("anticipation", level=1)
    assert anticipation.value["Ana"] < 0.5
    assert anticipation.value["Bo"] == pytest.approx(anticipation.value["Cy"], abs=1e-3)
    assert list(anticipation.evidence == "none") == [False, False, False, True]
    lost = result.fit.query("measure == 'lost'")
    assert (list(lost.observed), lost.fitted.sum()) == ([30, 0, 0], pytest.approx(30))
    assert lost.fitted.iloc[0] > 24


def test_a_time_is_read_with_the_delay_before_it(tmp_path):
    def mean_reaction(rows, **options):
        return by_name(fitted(tmp_path, rows, **options)).value["Ana"][["rt_mu", "rt_tau"]].sum()

    def races(task, delay, roller, placer=""):
        times = np.round(stats.exponnorm(2, 300, 25).ppf(np.arange(0.005, 1, 0.01)))
        return "".join(f"Ana,{task},,{delay + ms},{roller},{placer}\n" for ms in times)

    for rows, options in [
        (races("monkey", 0, "Ana"), {}),
        (races("monkey", 100, "Bo"), {}),
        (races("monkey", 80, "Bo", placer="Ana"), {}),
        (races("wild_blue", 400, "Ana"), {}),
        (races("wild_blue", 1500, "Bo"), {"assume": {"move_ms": 1500}}),
    ]:
        assert mean_reaction(rows, **options) == pytest.approx(350, abs=3)


def test_one_impossible_time_is_reported_and_changes_nothing(tmp_path):
    rows = "".join(f"Ana,monkey,,{ms},Ana\n" for ms in range(200, 300, 5))
    clean, odd = fitted(tmp_path, rows), fitted(tmp_path, rows + "Ana,monkey,,2400,Ana\n")
    assert list(odd.table.value) == pytest.approx(list(clean.table.value), rel=0.01)
    assert "all but impossible" in str(odd)
    assert "all but impossible" not in str(clean)


@pytest.mark.parametrize("result", ["ok", "wrong"])
def test_a_one_sided_sheet_gives_people_who_can_be_seated(tmp_path, result):
    rows = "".join(
        f"Ana,{task},{result},,,1000000\n" for task in ("bare,", "recite,0", "recite,300")
    )
    (tmp_path / "people.toml").write_text(fitted(tmp_path, rows).to_toml())
    policy = f"human:file={tmp_path / 'people.toml'},person=Ana"
    tokens = gw.simulate("blackout", policy, 200, seed=1).table.tokens_false_switch.mean()
    assert tokens > 2 if result == "wrong" else tokens < 0.05
