"""What all analyses have in common."""

import io
import json
import sys
from types import SimpleNamespace

import pandas as pd
import pytest

import gameworks as gw
from gameworks.analysis.shared import plans
from gameworks.analysis.skill.skill import SkillPlan
from gameworks.engine.game import rules_of
from gameworks.output import progress
from tests.analysis.helpers import CARELESS, LOTTERY, lottery

COMMANDS = {
    "cards": ["--set", "cards=true"],
    "compare": ["--change", "dial=50"],
    "sweep": ["--vary", "dial=30,40", "--vary", "players=2,3"],
    "tune": ["--vary", "dial=30,40", "--target", "seat_spread<0.1"],
    "tournament": ["--policy", "careful", "--policy", "random"],
    "skill": [],
}


def ask(question, game, **more):
    quick = ["random", rules_of(game).default_policy if rules_of(game).bots else "search:budget=2"]
    return {
        "cards": lambda: gw.card_impact(game, **more),
        "compare": lambda: gw.compare(game, {"max_turns": 5}, **more),
        "sweep": lambda: gw.sweep(game, {"max_turns": [5, 500]}, **more),
        "tune": lambda: gw.tune(game, {"max_turns": [5, 500]}, "truncated<0.5", **more),
        "tournament": lambda: gw.tournament(game, quick, **more),
        "skill": lambda: gw.skill(game, ladder=quick, **more),
    }[question]()


GAMES = {
    "solitaire": lambda: gw.game("pig", 1),
    "no decisions": lambda: gw.game("snakes_and_ladders"),
    "no chance": lambda: gw.game("tic_tac_toe"),
    "cooperative": lambda: lottery(3, together=True),
    "all truncated": lambda: lottery(max_turns=1),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("question", COMMANDS)
@pytest.mark.parametrize(("kind", "games"), [*((kind, 40) for kind in GAMES), ("no decisions", 1)])
def test_every_analysis_works_on_every_kind_of_game(question, kind, games):
    result = ask(question, GAMES[kind](), games=games, seed=1)
    assert result.finding.split()[0] in str(result)
    assert "nan" not in str(result)
    assert result._repr_html_().startswith("<h4>")
    assert len(json.loads(json.dumps(result.to_dict(), allow_nan=False))["table"]) == len(
        result.table
    )
    assert result.plot().get_suptitle().split() == result.finding.split()


def test_where_there_is_nothing_to_measure_the_result_says_why():
    assert "no cards" in gw.card_impact("pig").finding
    assert "no decisions" in gw.skill("snakes_and_ladders").finding
    assert "no decisions" in gw.tournament("snakes_and_ladders").finding


@pytest.mark.parametrize("question", COMMANDS)
def test_workers_and_chunks_change_no_digit(question):
    game = lottery(3, cards=True, dial=45)
    one, several = (ask(question, game, games=3000, seed=7, workers=n) for n in (1, 5))
    pd.testing.assert_frame_equal(one.table, several.table, check_exact=True)


@pytest.mark.slow
def test_a_cluster_changes_no_digit():
    from distributed import Client

    game = lottery(3, cards=True, dial=45)
    with Client(
        processes=False, n_workers=1, threads_per_worker=2, dashboard_address=None
    ) as client:
        for question in COMMANDS:
            there = ask(question, game, games=200, seed=7, client=client)
            assert there.to_dict() == ask(question, game, games=200, seed=7).to_dict()


def test_a_drawn_seed_is_shown_and_repeats_the_result():
    result = gw.compare(lottery(), {"dial": 50}, games=200)
    assert f"seed {result.seed}" in str(result)
    assert result.table.equals(gw.compare(lottery(), {"dial": 50}, None, 200, result.seed).table)


@pytest.mark.parametrize("question", COMMANDS)
def test_each_command_prints_json_alone_and_writes_its_files(question, cli, tmp_path):
    csv, image = tmp_path / "table.csv", tmp_path / "new" / "chart.png"
    flags = ["--games", "2e2", "--seed", 1, "--json", "--out", csv, "--plot", image]
    done = cli(question, LOTTERY, *COMMANDS[question], *flags)
    assert done.code == 0
    printed = json.loads(done.out)
    assert printed["seed"] == 1
    assert list(pd.read_csv(csv).columns) == list(printed["table"][0])
    assert image.read_bytes().startswith(b"\x89PNG")


def test_compare_takes_a_change_in_three_ways(cli):
    def table(*arguments):
        return json.loads(
            cli("compare", LOTTERY, *arguments, "--games", 99, "--seed", 1, "--json").out
        )["table"]

    assert table("--change", "dial=60") == table("--set", "dial=60")
    assert table("--change", "dial=60") == table(LOTTERY, "--change", "dial=60")
    assert (
        table("--set", "dial=60", "--change", "padding=1")[0]["value"]
        != table("--set", "dial=60")[0]["value"]
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare"], "--change"),
        (["sweep"], "--vary"),
        (["sweep", "--vary", "dial"], "KEY=VALUE"),
        (["tune", "--vary", "dial=1..9"], "target"),
        (["tune", "--vary", "dial=1..9", "--target", "tie<1%", "--trials", "0"], "trials"),
        (["cards", "--plot", "chart.gif"], ".png"),
        (["cards", "--margin", "2"], "margin"),
        (["skill", "--policy", "careful", "--policy", "random"], "one policy"),
    ],
)
@pytest.mark.quick
def test_bad_input_exits_with_2(arguments, message, cli):
    done = cli(arguments[0], LOTTERY, *arguments[1:])
    assert (done.code, done.out) == (2, "")
    assert message in done.err


def test_names_stay_text(tmp_path):
    from gameworks.output.display import as_csv

    names = ["<b>Léa</b>", "=1+1", r"$\nonsense$"]
    bots = [gw.policy(lambda seen, legal, rng: 1, "python", name) for name in names]
    result = gw.tournament(lottery(), [*bots, CARELESS], games=20, seed=1)
    assert "<b>" not in result._repr_html_()
    assert "\n=1+1" not in as_csv(result.table)
    assert result.plot()._repr_png_().startswith(b"\x89PNG")


def test_a_sweep_draws_the_measures_that_are_named():
    result = gw.sweep(lottery(), {"players": [2, 3], "dial": [0, 20, 40]}, games=50, seed=1)
    (axes,) = result.plot("win_2").axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("dial", "Seat 2's win share (%)")
    with pytest.raises(gw.InputError, match="Did you mean 'turns'"):
        result.plot("turn")


def test_a_plan_advances_the_bar_by_its_work(monkeypatch):
    bars = []
    monkeypatch.setattr(progress.Progress, "close", lambda bar: bars.append(bar))
    searching = SkillPlan("tic_tac_toe", games=5, seed=1)
    plans.carry_out(searching, "Skill", None, None)
    gw.sweep(lottery(), {"dial": [1, 2]}, games=100)
    totals = {bar.label: (bar.done, bar.total) for bar in bars}
    assert (totals["Skill"], totals["Sweeping"]) == ((searching.work,) * 2, (200, 200))
    assert searching.work > 5 * plans.WORK_OF_A_PLAYOUT * 32


@pytest.mark.parametrize("terminal", [True, False])
@pytest.mark.parametrize("question", COMMANDS)
def test_a_short_run_shows_progress_in_a_terminal_and_not_in_a_pipe(
    question, terminal, monkeypatch
):
    ask(question, lottery(), games=1)  # compiles
    errors = io.StringIO()
    errors.isatty = lambda: terminal
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", errors)
    ask(question, lottery(), games=100)
    assert ("%" in errors.getvalue()) if terminal else not errors.getvalue()


@pytest.fixture
def work_for(monkeypatch, capsys):
    """Advances a bar by one each second of a clock that is ours, and gives the lines by second."""
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: clock.now))

    def work(bar, seconds, after=0):
        clock.now, lines = after, {}
        for second in range(seconds):
            clock.now += 1
            bar.advance(1)
            out, lines[second] = capsys.readouterr()
            assert not out
        return {second: line for second, line in lines.items() if line}

    return work


@pytest.mark.quick
def test_a_log_file_gets_a_line_now_and_then(work_for):
    assert work_for(progress.Progress("Skill", 141), 90) == {
        20: "Skill: 14% done, about 2 min left\n",
        50: "Skill: 36% done, about 2 min left\n",
        80: "Skill: 57% done, about 60 s left\n",
    }


@pytest.mark.quick
def test_compiling_makes_no_line_and_nor_does_work_without_a_label(work_for):
    short, unlabelled = progress.Progress("Skill", 15), progress.Progress(None, 100)
    assert not work_for(short, 15, after=60) and not work_for(unlabelled, 100)


@pytest.mark.quick
def test_a_total_that_grew_is_not_given_as_the_whole(work_for):
    bar = progress.Progress("Combining")
    bar.total += 30
    assert work_for(bar, 25)[20] == "Combining: still working, after 20 s\n"


def test_a_notebook_gets_a_bar_that_needs_no_widgets_and_is_then_cleared(monkeypatch):
    shown = []
    handle = SimpleNamespace(update=lambda content, raw: shown.append(content))
    monkeypatch.setattr("IPython.get_ipython", lambda: SimpleNamespace(kernel=None))
    monkeypatch.setattr("IPython.display.display", lambda *_, **__: handle)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    bar = progress.Progress("<b>", total=200)
    bar.advance(50)
    bar.close()
    assert shown[0]["text/html"] == '<progress value="50" max="200"></progress> &lt;b&gt;: 25%'
    assert shown[1:] == [{"text/plain": ""}]
