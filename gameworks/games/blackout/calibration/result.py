"""`calibrate`, and what it finds."""

import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd
import tomli_w

from gameworks.engine.draws import DEFAULT_DRAWS
from gameworks.files.paths import user_path
from gameworks.games.blackout import prior
from gameworks.games.blackout.calibration.evidence import (
    OUTLIER_SHARE,
    FitCheck,
    Likelihood,
    likelihoods_in,
)
from gameworks.games.blackout.calibration.posterior import PARAMETERS, Posterior, Prior, fit
from gameworks.games.blackout.calibration.sheet import ObserverSheet, read_observer_sheet
from gameworks.games.blackout.calibration.tasks import TASKS
from gameworks.games.blackout.people import FORMAT_VERSION, Person, normalise_name, profile_values
from gameworks.games.blackout.settings import Settings
from gameworks.kit import InputError, unknown
from gameworks.output.display import Block, Result, TextTable, counted, records
from gameworks.runs.arguments import checked_confidence, draw_count
from gameworks.stats.intervals import interval_title, z_score

DELAYS = ("count_ms", "move_ms", "lead_ms")
MAX_PERSON_DRAWS = 300_000  # people times draws
UNINFORMATIVE_WIDTH = 0.9
"""The sheet says little if the interval keeps more than this share of the prior's width."""


def calibrate(
    sheet: str | os.PathLike[str],
    profile: str = "adult",
    profiles: Mapping[str, str] | None = None,
    assume: Mapping[str, Any] | None = None,
    *,
    draws: int = DEFAULT_DRAWS,
    confidence: float | None = None,
) -> "Calibration":
    """Fit each player's parameters to a CSV or xlsx sheet.

    The prior lies around `profile`, or for the players named in `profiles` around their own.
    `assume` changes what is not fitted: count_ms, move_ms, lead_ms and placer_edge.
    The file of people holds `draws` joint draws of all their parameters.
    """
    fixed, count, level = (
        _assumptions(assume or {}),
        draw_count(draws),
        checked_confidence(confidence),
    )
    for name in (profile, *(profiles or {}).values()):
        profile_values(name)
    path = user_path(sheet)
    seen = read_observer_sheet(path)
    chosen = dict.fromkeys(seen.names, normalise_name(profile))
    for player, own in (profiles or {}).items():
        if normalise_name(player) not in chosen:
            raise unknown("player", player, seen.names.values())
        chosen[normalise_name(player)] = normalise_name(own)
    if count * len(chosen) > MAX_PERSON_DRAWS:
        raise InputError(
            f"{count:,} draws of {len(chosen):,} people would make too large a file. "
            f"Ask for {MAX_PERSON_DRAWS // len(chosen):,} draws at most."
        )
    evidence = likelihoods_in(seen)
    if not evidence:
        raise InputError(f"{path} holds only races that were won. Write down who lost them.")
    posterior = fit(evidence, {player: Prior(name) for player, name in chosen.items()}, fixed)
    return Calibration(path.name, seen, chosen, fixed, evidence, posterior, count, level)


def _assumptions(given: Mapping[str, Any]) -> dict[str, float]:
    for key in given.keys() - {*DELAYS, "placer_edge"}:
        raise unknown("assumption", key, [*DELAYS, "placer_edge"])
    person = Person.read({key: given[key] for key in given if key in DELAYS}, "assumption")
    settings = Settings.read({key: given[key] for key in given if key not in DELAYS}, "assumption")
    return {key: getattr(person, key) for key in DELAYS} | {"placer_edge": settings.placer_edge}


class Calibration(Result):
    """Each player's parameters with intervals, and how well they account for the sheet."""

    fit: pd.DataFrame
    """Observed against fitted: errors and lost races as counts, times as means."""

    def __init__(
        self,
        source: str,
        sheet: ObserverSheet,
        profiles: Mapping[str, str],
        fixed: Mapping[str, float],
        evidence: list[Likelihood],
        posterior: Posterior,
        draws: int,
        confidence: float,
    ) -> None:
        self._steps, self._interval_title = posterior.steps(draws), interval_title(confidence)
        self._source, self._fixed, self._notes = source, dict(fixed), list(sheet.notes)
        self._attempts = sheet.attempts.total()
        self._profiles = {sheet.names[player]: name for player, name in profiles.items()}
        self._table = pd.DataFrame(_estimates(self._profiles, posterior, confidence))
        checks: list[FitCheck] = []
        outliers = 0
        for part in evidence:
            chances = part.chances([posterior.people[player] for player in part.players])
            checks += part.checks((part.attempts * chances).sum(axis=0))
            outliers += int(part.counts[chances < 2 * OUTLIER_SHARE / chances.shape[1]].sum())
        self.fit = _fit_table(checks, sheet.names)
        if outliers:
            self._notes.append(
                f"{outliers:,} of the attempts are all but impossible in the model, and count for "
                "nothing. If they are times, check the delays that are assumed."
            )
        if not posterior.settled:
            self._notes.append("The fit did not converge, so do not trust its intervals.")

    @property
    def table(self) -> pd.DataFrame:
        """A row for each player and parameter. `evidence` is none, little or some."""
        return self._table

    def to_dict(self) -> dict[str, Any]:
        return {
            "attempts": self._attempts,
            "profiles": self._profiles,
            "prior": prior.STATEMENT,
            "assumptions": self._fixed,
            "parameters": records(self.table),
            "fit": records(self.fit),
            "notes": self._notes,
        }

    def to_toml(self) -> str:
        """The file of people that `human:file=...,person=...` reads."""
        source = json.dumps(self._source)
        lines = [f"# Blackout players, fitted to {source}, with {self._interval_title}s."]
        lines.append(f"format_version = {FORMAT_VERSION}")
        defaults = Person()
        delays = {
            key: self._fixed[key] for key in DELAYS if self._fixed[key] != getattr(defaults, key)
        }
        for player, rows in self.table.groupby("player", sort=False):
            start = {"people": {player: {"profile": self._profiles[player], **delays}}}
            lines += ["", tomli_w.dumps(start).rstrip()]
            for row in rows.itertuples():
                remark = "not in the sheet" if row.evidence == "none" else _interval(row)
                lines.append(f"{row.parameter} = {float(f'{row.value:.4g}')}  # {remark}")
        return "\n".join([*lines, *self._draws_as_toml(), ""])

    def _draws_as_toml(self) -> Iterator[str]:
        if not self._steps.size:
            return
        yield "\n# Joint draws: steps from the values above, in standard deviations of the prior."
        for player, own in zip(self._profiles, self._steps.round(2) + 0.0, strict=True):
            yield "\n" + tomli_w.dumps({"draws": {player: {}}}).rstrip()
            for name, steps in zip(PARAMETERS, own.tolist(), strict=True):
                yield f"{name} = {json.dumps(steps, separators=(',', ':'))}"

    def _blocks(self) -> list[Block]:
        players = counted(len(self._profiles), "player")
        attempts = counted(self._attempts, "attempt")
        blocks: list[Block] = [f"Blackout: {players} fitted to {attempts} in {self._source}"]
        blocks += [f"Note: {note}" for note in self._notes]
        for player in self._profiles:
            blocks += self._about(player)
        assumed = "; ".join(f"{key}={value:g}" for key, value in self._fixed.items())
        return [*blocks, f"{prior.STATEMENT}\nAssumed, not fitted: {assumed}."]

    def _about(self, player: str) -> Iterator[Block]:
        profile, rows = self._profiles[player], self.table[self.table.player == player]
        unknowns = ", ".join(rows.parameter[rows.evidence == "none"])
        silent = f" The sheet says nothing about {unknowns}: the profile's values stand."
        yield f"{player}, starting from the {profile} profile.{silent if unknowns else ''}"
        remarks = {"little": "the sheet says little", "some": ""}
        estimates = [
            [
                row.parameter,
                _short(row.value),
                _interval(row),
                f"{row.prior:g}",
                remarks[row.evidence],
            ]
            for row in rows[rows.evidence != "none"].itertuples()
        ]
        if estimates:
            yield TextTable(["Parameter", "fitted", self._interval_title, profile, ""], estimates)
        checks = [
            [
                row.task,
                row.measure,
                f"{row.attempts:,}",
                f"{row.observed:,.0f}",
                f"{row.fitted:,.1f}",
            ]
            for row in self.fit[self.fit.player == player].itertuples()
        ]
        if checks:
            yield TextTable(["Task", "result", "attempts", "observed", "fitted"], checks)


def _estimates(
    profiles: Mapping[str, str], posterior: Posterior, confidence: float
) -> Iterator[dict[str, Any]]:
    z = z_score(confidence=confidence)
    for row, (player, profile) in enumerate(profiles.items()):
        own_prior = Prior(profile)
        for column, name in enumerate(PARAMETERS):
            peak, deviation = posterior.peak[row, column], posterior.spread[row, column]
            informed = posterior.informed[row, column]
            yield {
                "player": player,
                "parameter": name,
                "value": own_prior.value(name, peak) if informed else own_prior.centre[name],
                "low": own_prior.value(name, peak - z * deviation),
                "high": own_prior.value(name, peak + z * deviation),
                "prior": own_prior.centre[name],
                "evidence": ("little" if deviation > UNINFORMATIVE_WIDTH else "some")
                if informed
                else "none",
            }


def _fit_table(checks: list[FitCheck], names: Mapping[str, str]) -> pd.DataFrame:
    """The checks as a table. A player's lost races are summed over all groups of players."""
    players, tasks = list(names), list(TASKS)
    checks.sort(key=lambda check: (players.index(check.player), tasks.index(check.task)))
    table = pd.DataFrame(checks).groupby(["player", "task", "measure"], sort=False).sum()
    return table.reset_index().assign(player=lambda rows: rows.player.map(names))


def _short(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}"


def _interval(row: Any) -> str:
    return f"{_short(row.low)} to {_short(row.high)}"
