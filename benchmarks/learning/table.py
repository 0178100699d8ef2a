"""The table, from the figures that are on disk."""

import math
import statistics

from benchmarks.learning.results import SeedResults, learner_version
from benchmarks.learning.trials import Row, Trial
from gameworks.stats.intervals import Estimate

HEADER = "| work | measured | target | each seed |\n|---|--:|--:|---|"


def line(trial: Trial, row: Row, seeds: list[SeedResults]) -> str:
    length = f"{trial.seconds} s" if trial.seconds else f"{trial.decisions:,} decisions"
    work, target = f"`{trial.key}`, {length}: {row.what}", ""
    if row.target is not None:
        target = f"{'≤' if row.less_is_better else '≥'} {row.target:g}"
    measured = [seed.stored for seed in seeds if row.key in seed.stored["rows"]]
    if not measured:
        return f"| {work} | not measured | {target} | |"
    found = [Estimate(*stored["rows"][row.key]) for stored in measured]
    values = [each.value for each in found]
    if row.target is None:
        figure = f"median {statistics.median(values):.4g} {row.unit}"
    else:
        sign = -1 if row.less_is_better else 1
        worst = min(values, key=lambda value: -math.inf if math.isnan(value) else sign * value)
        figure = f"{worst:.4g} {row.unit}"
        target += ", met" if sign * worst >= sign * row.target else ", **missed**"
    millions = statistics.median(stored["decisions"] for stored in measured) / 1e6
    details = f"{', '.join(map(_with_interval, found))}; {millions:.3g} million decisions"
    if any(stored["learner"] != learner_version() for stored in measured):
        details += "; trained before the learner's last edit"
    return f"| {work} | {figure} | {target} | {details} |"


def _with_interval(found: Estimate) -> str:
    if math.isnan(found.low):
        return f"{found.value:.4g}"
    return f"{found.value:.4g} ± {(found.high - found.low) / 2:.2g}"
