"""Training takes seconds here. How strong the bots get is measured in `benchmarks/`."""

import io
import shutil
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

import gameworks as gw
from gameworks.learning import shard, trainer
from gameworks.learning.config import TrainingConfig
from gameworks.policies.network.weights import Checkpoint
from gameworks.runs.arguments import match_of
from tests.wording import mentions

FORMAT_1 = Path(__file__).with_name("format_1")
FORMAT_2 = Path(__file__).with_name("format_2")


@pytest.fixture(scope="module")
def bot():
    return gw.train("pig", decisions=600_000, seed=1)


@pytest.fixture
def file(bot, tmp_path):
    bot.save(tmp_path / "pig.bot")
    return tmp_path / "pig.bot"


def rows(policy, game="pig", games=200, **options):
    return gw.simulate(game, policy, games=games, seed=1, **options).table


def test_it_learns_pig_from_self_play_and_says_how_well(bot):
    shares = bot.table.set_index("against")["value"]
    assert shares["random"] > 0.85 and shares["hold"] > 0.45
    assert bot.curve["value"].iloc[0] < 0.4 < bot.curve["value"].iloc[-1] == shares["hold"]
    assert mentions(bot.finding, f"of hold ... {shares['hold']:.1%}")


def test_it_logs_entropy_kl_and_value_loss(bot):
    log = bot.log
    assert log["decisions"].is_monotonic_increasing and len(log) > 10
    assert log["entropy"].iloc[0] > 0.4 > 2 * log["entropy"].iloc[-1]  # of at most log(2)
    assert log["kl"].between(0, 0.5).all() and log["kl"].iloc[0] > log["kl"].iloc[-1]
    assert log["value_loss"].between(0, 1).all()


def test_a_file_says_when_its_rules_or_settings_have_changed(file, tmp_path, capsys):
    rows(file, games=1)
    assert "another version" not in capsys.readouterr().err
    rows(file, gw.game("pig", settings={"goal": 20}), games=1)
    assert mentions(capsys.readouterr().err, "another version ... goal was 100 and is now 20")
    source = Path(gw.__file__).with_name("games").joinpath("pig.py").read_text()
    (tmp_path / "edited.py").write_text(source.replace("below(6)", "below(4)"))
    rows(file, tmp_path / "edited.py", games=1, compiled=False)
    assert "rules were edited" in capsys.readouterr().err


def test_a_seed_and_decisions_give_one_bot_with_any_workers():
    def trained(seed, workers):
        return gw.train("pig", decisions=40_000, seed=seed, workers=workers)._weights.content

    assert trained(1, 1) == trained(1, 2) == trained(1, 5) != trained(2, 1)


def test_a_rollout_that_does_not_fit_keeps_its_first_decisions_with_any_workers(monkeypatch):
    monkeypatch.setattr(shard, "SHARD_SAMPLES", 300)

    def kept(workers):
        with closing(trainer.Trainer(TrainingConfig(gw.game("pig"), 1), workers)) as learner:
            learner.collect_rollout(40)
        first = learner.shards[0]
        return first.samples[["game", "seat", "chosen"]][: first.size].tolist()

    games = [game for game, _, _ in kept(1)]
    assert len(games) == 300 and games == sorted(games) and kept(6) == kept(1)


def test_the_games_do_not_depend_on_the_batch(bot):
    lineup = [bot, FORMAT_1 / "pig.bot", "hold"]
    match = match_of(gw.game("pig", players=3), lineup, 1)
    alone = match.one_at_a_time().play(range(50))
    assert (match.play(range(50)).values == alone.values).all()
    assert (match.play(range(45, 50)).values == alone.values[:, 45:]).all()


def test_its_file_plays_the_same_games_compiled_or_plain(bot, file):
    assert rows(file).equals(rows(bot))
    assert rows(str(file), games=2, compiled=False).equals(rows(bot, games=2))


def test_it_plays_and_trains_on_at_another_table(bot):
    three = gw.game("pig", players=3)
    assert rows([bot, "random", "random"], three)["win_0"].mean() > 0.7
    onward = gw.train(three, decisions=40_000, seed=1, start=bot)
    assert onward.table.set_index("against")["value"]["random"] > 0.7


def test_a_file_in_format_1_plays_its_stored_games():
    table = rows([FORMAT_1 / "pig.bot", "hold"], games=20)
    assert table.to_csv(index=False, lineterminator="\n") == (FORMAT_1 / "rows.csv").read_text()


def test_a_file_in_format_2_plays_its_stored_games_compiled_or_plain():
    lineup = [FORMAT_2 / "pig.bot", "hold"]
    table = rows(lineup, games=20)
    assert table.to_csv(index=False, lineterminator="\n") == (FORMAT_2 / "rows.csv").read_text()
    assert rows(lineup, games=1, compiled=False).equals(table[:1])


def test_a_file_in_format_2_that_reads_cells_and_deals_again_plays_its_stored_games():
    table = rows([FORMAT_2 / "love_letter.bot", "sensible"], "love_letter", games=20)
    stored = (FORMAT_2 / "love_letter.csv").read_text()
    assert table.to_csv(index=False, lineterminator="\n") == stored


@pytest.mark.parametrize("folder", [FORMAT_1, FORMAT_2])
def test_a_file_is_written_again_as_it_was_read(folder):
    written = zipfile.ZipFile(io.BytesIO(Checkpoint.read(folder / "pig.bot").content))
    assert written.read("bot.json") == zipfile.Path(folder / "pig.bot", "bot.json").read_bytes()


@pytest.mark.slow
def test_a_wider_bot_learns_and_keeps_its_width(cli, tmp_path):
    wide = tmp_path / "wide.bot"
    cli("train", "pig", "--width", 128, "--decisions", 300_000, "--seed", 1, "--out", wide)
    onward = gw.train("pig", decisions=10_000, seed=1, start=wide)
    assert onward._weights.vectors.shape[1] == 128
    assert onward.table.set_index("against")["value"]["random"] > 0.85


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-40], lambda b: b[:300] + b"x" + b[301:], bytes.hex]
)
def test_a_damaged_file_is_refused(file, damage):
    damaged = damage(file.read_bytes())
    file.write_bytes(damaged if isinstance(damaged, bytes) else damaged.encode())
    with pytest.raises(gw.InputError, match="damaged"):
        rows(file)


def test_a_newer_format_asks_for_an_upgrade(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("bot.json", '{"format_version": 99}')
    with pytest.raises(gw.InputError, match="Upgrade Gameworks"):
        rows(file)


def test_a_bot_for_another_game_is_refused(file):
    with pytest.raises(gw.InputError, match=r"on pig, not on tic_tac_toe.*Train[^.]*\.$"):
        rows(file, "tic_tac_toe", compiled=False)


def test_a_bot_is_refused_once_the_fields_have_changed_but_passes_on_what_it_knew(file, tmp_path):
    source = Path(gw.__file__).with_name("games").joinpath("pig.py").read_text()
    edited = tmp_path / "edited.py"
    edited.write_text(
        source.replace("    settings: Settings\n", "    settings: Settings\n    luck: int\n")
    )
    with pytest.raises(gw.InputError, match=r"field luck.*changed"):
        rows(file, edited, compiled=False)
    weights = Checkpoint.read(file)
    assert weights.matrix_for(gw.game(edited)).array.any(axis=1).sum() == len(weights.vectors)


def test_a_stored_run_keeps_a_copy_of_its_bot(file, tmp_path):
    whole = rows(file)
    rows(file, games=100, out=tmp_path / "run")
    file.unlink()
    moved = shutil.move(tmp_path / "run", tmp_path / "moved")
    assert f"after {whole['turns'][7]} turns" in str(gw.load(moved).replay(7))


def test_ctrl_c_keeps_what_was_learnt(monkeypatch, tmp_path):
    run_iteration = trainer.Trainer.run_iteration

    def impatient(self, progress):
        if self.decisions > 30_000:
            raise KeyboardInterrupt
        return run_iteration(self, progress)

    monkeypatch.setattr(trainer.Trainer, "run_iteration", impatient)
    bot = gw.train("pig", seconds=600, seed=1, out=tmp_path / "kept.bot")
    assert "stopped early" in str(bot)
    assert Checkpoint.read(tmp_path / "kept.bot").description.decisions == bot.decisions > 30_000


def test_learned_trains_once_and_again_for_each_variant(monkeypatch, tmp_path, capsys):
    kept = {}
    monkeypatch.setattr(
        "gameworks.learning.bot_cache.code_cache",
        type("Cache", (), {"read": kept.get, "write": kept.__setitem__}),
    )
    policy = "learned:decisions=40000"
    assert rows(policy).equals(rows(policy))
    assert capsys.readouterr().err.count("Training a bot") == 1
    compared = gw.compare("pig", {"goal": 50}, policy, games=100, seed=1)
    assert capsys.readouterr().err.count("Training a bot") == 2 + 3  # the second bot is new
    assert "for each variant" in str(compared)


def test_a_comparison_says_that_a_file_was_not_trained_again(file):
    told = str(gw.compare("pig", {"goal": 50}, str(file), games=100, seed=1))
    assert "not trained again" in " ".join(told.split())


def test_exploit_beats_a_timid_policy(cli):
    found = gw.exploit("pig", "hold:at=5", decisions=300_000, games=2000, seed=1)
    assert found.table.set_index("measure")["low"]["share"] > 0.7
    assert found.verdicts["verdict"].tolist() == ["beaten"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["pig", "--seconds", 5, "--decisions", 20000], "not both"),
        (["pig", "--seconds", 0], "must be above 0"),
        (["pig", "--width", 100], "multiple of 64"),
        (["pig", "--width", 128, "--start", FORMAT_1 / "pig.bot"], "has a width of 64"),
        (["pig", "--out", "pig.csv"], "ends in .bot"),
        (["pig", "--start", "hold"], "trained bot"),
        (["snakes_and_ladders"], "nothing to learn"),
    ],
)
def test_bad_arguments_are_named(cli, words, message):
    done = cli("train", *words)
    assert (done.code, message in done.err) == (2, True), done.err
