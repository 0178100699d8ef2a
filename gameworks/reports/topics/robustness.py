"""Which findings hold under other rulings, assumptions and bots."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from gameworks.analysis.shared.result import listed
from gameworks.engine.narration import capitalise
from gameworks.output.display import TextTable
from gameworks.reports.content import Finding, between, count, number
from gameworks.reports.evidence import Evidence, Parameter
from gameworks.reports.robustness import (
    DRAWS,
    FLIPS,
    HOLDS,
    UNDECIDED,
    UNTESTED,
    WEAKER,
    Change,
    Claim,
    ClaimOutcome,
)
from gameworks.stats.intervals import Estimate
from gameworks.stats.sensitivity import SobolIndices, sobol_sensitivity

LEAST_DRIVER = 0.05
NOT_TRIED = "It was not tried in variants."
FATES = {HOLDS: "holds", WEAKER: "is weaker", UNDECIDED: "is undecided", FLIPS: "no longer holds"}


@dataclass(frozen=True)
class Matrix:
    """A verdict for each claim under each change."""

    claims: list[Claim]
    rows: dict[Change, list[ClaimOutcome]]
    drivers: dict[Claim, dict[Parameter, SobolIndices]]
    """For each claim that the draws surely move, whose parameters do most of it."""

    @property
    def checks(self) -> list[ClaimOutcome]:
        return [check for row in self.rows.values() for check in row if check.verdict != UNTESTED]

    @property
    def title(self) -> str:
        flipped = {check.claim for check in self.checks if check.verdict == FLIPS}
        changes = count(len(self.rows), "variant")
        if not flipped:
            return f"No finding flips in the {changes} tried"
        flip = "flips" if len(flipped) == 1 else "flip"
        findings = count(len(self.claims), "finding")
        return f"{len(flipped)} of {findings} {flip} in some of the {changes} tried"

    @property
    def driven(self) -> TextTable:
        rows = [
            [claim.text, f"{capitalise(words)} ({name})", f"{each.alone:.0%}", f"{each.total:.0%}"]
            for claim, found in self.drivers.items()
            for (_, name, words), each in found.items()
        ]
        return TextTable(["Finding", "Parameter", "Alone", "In all"], rows)

    @staticmethod
    def figure(check: ClaimOutcome) -> tuple[str, str]:
        """What was measured, and its widened interval."""
        if check.verdict == UNTESTED:
            return "", ""
        shown = Estimate(*(check.claim.scale * end for end in check.estimate))
        form = check.claim.form
        return number(shown.value, form), between(shown, form)


def matrix(evidence: Evidence, findings: list[Finding]) -> Matrix:
    """Also tells each finding how it fared."""
    claims = [claim for finding in findings for claim in finding.claims]
    checks = evidence.test(claims) if claims else []
    rows: dict[Change, list[ClaimOutcome]] = {}
    for check in checks:
        rows.setdefault(check.change, []).append(check)
    drawn = [check for check in checks if check.change.kind == DRAWS]
    steps = evidence.steps(drawn[0].change.match.draws) if drawn else {}
    driven = {check.claim: _main_drivers(check, steps) for check in drawn}
    for finding in findings:
        own = [check for check in checks if check.claim in finding.claims]
        others = [check for check in own if check not in drawn]
        tried = [each for each in own if each in drawn and each.verdict != UNTESTED]
        tried.sort(key=lambda each: -list(FATES).index(each.verdict))  # the weakest first
        told = [_over_the_draws(each, driven[each.claim], len(tried) > 1) for each in tried]
        finding.robustness = finding.robustness or " ".join(
            filter(None, [_how_it_fared(others), *told[:1]])
        )
    return Matrix(claims, rows, driven)


def _main_drivers(check: ClaimOutcome, steps: Any) -> dict[Parameter, SobolIndices]:
    found = sobol_sensitivity(check.estimate, steps)
    return {key: each for key, each in found.items() if each.total >= LEAST_DRIVER}


def _over_the_draws(
    check: ClaimOutcome, driven: dict[Parameter, SobolIndices], is_part: bool
) -> str:
    fate = "may or may not hold" if check.verdict == UNDECIDED else FATES[check.verdict]
    subject = f"“{check.claim.text}”" if is_part else "it"
    most = f" It moves most with {listed([each.words for each in driven][:3])}." * bool(driven)
    figure = f"{check.claim.figure}, runs from {Matrix.figure(check)[1]}"
    return f"Over {check.change.words}, {subject} {fate}: {figure}.{most}"


def _how_it_fared(checks: list[ClaimOutcome]) -> str:
    """Under one change, a finding is as weak as the weakest of its claims."""
    verdicts: dict[Change, str] = {}
    for verdict in FATES:
        verdicts |= {check.change: verdict for check in checks if check.verdict == verdict}
    strong = [change for change in verdicts if change.retrainer]
    strong = list(verdicts) if len(verdicts) <= len(strong) + 1 else strong
    sentences = [f"With {change.words}, it {FATES[verdicts.pop(change)]}." for change in strong]
    if not verdicts:
        return " ".join(sentences) or NOT_TRIED
    tally, changes = (
        Counter(verdicts.values()),
        count(len(verdicts), f"{'other ' * bool(strong)}variant"),
    )
    if len(tally) == 1 and tally[HOLDS]:
        return " ".join([*sentences, f"It holds in all {changes} tried."])
    parts = [f"{FATES[word]} in {tally[word]}" for word in (HOLDS, UNDECIDED) if tally[word]]
    for word in (WEAKER, FLIPS):
        named = [change.words for change, verdict in verdicts.items() if verdict == word]
        more = f"; and {len(named) - 3} more" * (len(named) > 3)
        parts += [f"{FATES[word]} in {len(named)} ({'; '.join(named[:3])}{more})"] * bool(named)
    return " ".join([*sentences, f"Of {changes} tried, it {listed(parts)}."])
