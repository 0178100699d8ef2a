"""Which findings hold under other rulings, assumptions and bots."""

from collections import Counter
from dataclasses import dataclass

from gameworks.analysis.shared.result import listed
from gameworks.reports.content import Finding, between, count, number
from gameworks.reports.evidence import Evidence
from gameworks.reports.robustness import (
    FLIPS,
    HOLDS,
    UNDECIDED,
    UNTESTED,
    Change,
    Claim,
    ClaimOutcome,
)
from gameworks.stats.intervals import Estimate

LONGEST_LABEL = 44


@dataclass(frozen=True)
class Matrix:
    """A verdict for each claim under each change."""

    claims: list[Claim]
    rows: dict[Change, list[ClaimOutcome]]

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

    @staticmethod
    def figure(check: ClaimOutcome) -> tuple[str, str]:
        """What was measured, and its widened interval."""
        if check.verdict == UNTESTED:
            return "", ""
        shown = Estimate(*(check.claim.scale * end for end in check.estimate))
        form = check.claim.form
        return number(shown.value, form), between(shown, form)

    @staticmethod
    def label(change: Change) -> str:
        label = change.label
        return label if len(label) <= LONGEST_LABEL else f"{label[: LONGEST_LABEL - 12]}…"


def matrix(evidence: Evidence, findings: list[Finding]) -> Matrix:
    """Also tells each finding how it fared."""
    claims = [claim for finding in findings for claim in finding.claims]
    checks = evidence.test(claims) if claims else []
    rows: dict[Change, list[ClaimOutcome]] = {}
    for check in checks:
        rows.setdefault(check.change, []).append(check)
    for finding in findings:
        finding.robustness = _how_it_fared([c for c in checks if c.claim in finding.claims])
    return Matrix(claims, rows)


def _how_it_fared(checks: list[ClaimOutcome]) -> str:
    """Under one change, a finding is as weak as the weakest of its claims."""
    verdicts: dict[Change, str] = {}
    for verdict in (HOLDS, UNDECIDED, FLIPS):
        verdicts |= {check.change: verdict for check in checks if check.verdict == verdict}
    if not verdicts:
        return ""
    tally, changes = Counter(verdicts.values()), count(len(verdicts), "variant")
    if tally[HOLDS] == len(verdicts):
        return f"This holds in {'all' if tally[HOLDS] > 1 else 'the'} {changes} tried."
    flips = [Matrix.label(change) for change, verdict in verdicts.items() if verdict == FLIPS]
    parts = [f"holds in {tally[HOLDS]}"] * bool(tally[HOLDS])
    parts += [f"is undecided in {tally[UNDECIDED]}"] * bool(tally[UNDECIDED])
    parts += [f"no longer holds with {listed(flips, 4)}"] * bool(flips)
    return f"Of {changes} tried, this {listed(parts)}."
