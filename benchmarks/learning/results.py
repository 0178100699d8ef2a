"""The bots and the figures of one trial and seed, which are kept on disk."""

import hashlib
import json
from functools import cache
from pathlib import Path

import gameworks as gw
from benchmarks.learning.trials import Row, Subject, Trial
from gameworks.analysis.bots.training_setup import training_config
from gameworks.files.writing import write_file
from gameworks.learning.training import run_training
from gameworks.runs.pool import usable_cores

FEWEST_DECISIONS = 10_000


@cache
def learner_version() -> str:
    """A hash of the learner's source, by which the table marks figures from before an edit."""
    package = Path(gw.__file__).parent
    files = sorted([*package.glob("learning/*.py"), *package.glob("policies/network/*.py")])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


class SeedResults:
    def __init__(self, folder: Path, trial: Trial, seed: int) -> None:
        self.trial, self.seed = trial, seed
        self.bot = folder / f"{trial.key}-{seed}.bot"
        self._file = self.bot.with_suffix(".json")
        self.stored = json.loads(self._file.read_text()) if self._file.exists() else {"rows": {}}

    @property
    def is_trained(self) -> bool:
        return self.bot.exists() and "decisions" in self.stored

    def train(self, game, scale: float, workers: int | None) -> None:
        """As `gw.train` does, without the games by which that judges the bot."""
        trial = self.trial
        decisions = max(round(trial.decisions * scale), FEWEST_DECISIONS)
        length = (None, decisions) if trial.decisions else (trial.seconds * scale, None)
        config = training_config(game, *length, self.seed, None, None)
        trained = run_training(config, workers or usable_cores())
        if trained.interrupted:
            raise KeyboardInterrupt
        self.bot.parent.mkdir(parents=True, exist_ok=True)
        self._file.unlink(missing_ok=True)
        write_file(self.bot, trained.checkpoints[-1].content)
        self.stored = {"learner": learner_version(), "decisions": trained.decisions, "rows": {}}
        self._save()

    def measure(self, row: Row, subject: Subject) -> None:
        self.stored["rows"][row.key] = [float(x) for x in row.measure(subject)]
        self._save()

    def _save(self) -> None:
        write_file(self._file, json.dumps(self.stored, indent=1).encode())
