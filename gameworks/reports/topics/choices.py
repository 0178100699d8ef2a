"""Is any card, space or goal too strong, or too weak?"""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from gameworks.analysis.balancing.faults import OptionFault
from gameworks.analysis.choices.findings import option_findings
from gameworks.analysis.choices.verdicts import FINE, Judged
from gameworks.analysis.findings.figures import Share
from gameworks.analysis.findings.names import in_words
from gameworks.output.display import TextTable
from gameworks.reports.content import Row, Scale, Section, number, table_of
from gameworks.reports.evidence import Evidence

MOST_SHOWN = 14


def section(evidence: Evidence) -> Section:
    found, judge = Section("choices", "What each card or option is worth"), evidence.judge
    if not judge:
        return found
    found.intro = (
        "Many games were split in two where an option was on offer. In one the player took it, and "
        "in the other its next best choice. The charts show how much more an option gains than "
        "others that cost about as much."
    )
    faults = judge.faults
    for told, judged in zip(option_findings(judge), [*faults, None, None, None], strict=False):
        entry = found.add(told)
        if judged:
            entry.fault, entry.match = OptionFault(judged, judge), evidence.match
    if faults:
        found.show("Those that stand out", None, _faults_table(faults))
    families: dict[Any, list[Judged]] = defaultdict(list)
    has_verdicts = any(each.can_be_fault for each in judge.judged.values())
    for each in judge.judged.values():
        if each.can_be_fault or (each.option.is_card and not has_verdicts):
            families[each.option.family].append(each)
            figures = {
                "worth": each.worth,
                "take_rate": each.measured.take_rate(judge.metric.confidence),
            }
            found.record(
                evidence.game.players, f"{each.option.decision}: {each.option.name}", figures
            )
    for (decision, _), family in families.items():
        _show_family(found, in_words(decision), family)
    return found


def _faults_table(faults: list[Judged]) -> TextTable:
    form, rows = faults[0].peers.metric.form(".0%"), []
    for each in faults:
        own, sign = each.measured, each.peers.metric.sign
        payoffs = own.payoff, own.payoff - sign * own.when_taken.value
        taken = format(Share(own.taken)) if own.offered else ""
        results = (number(x, form) if math.isfinite(x) else "" for x in payoffs)
        rows.append([own.option.title, taken, *results, each.verdict])
    header = ["Offers taken", "Result with it", "With the next best"]
    return TextTable(["Name", *header, "Verdict"], rows)


def _show_family(found: Section, decision: str, family: list[Judged]) -> None:
    metric, has_costs = family[0].peers.metric, any(each.measured.cost for each in family)

    def row(each: Judged) -> Row:
        own = each.measured
        cells = [f"{own.cost or 0:g}", format(Share(own.taken)) if own.offered else ""]
        gain = each.beside_peers if metric.sign > 0 else each.beside_peers.negated()
        return Row(
            own.option.title,
            gain,
            each.verdict if each.can_be_fault else "",
            cells[not has_costs :],
        )

    family.sort(key=lambda each: -np.nan_to_num(each.beside_peers.value))
    header, scale = ["Name", "Cost", "Offers taken"], Scale.of_gains(metric)
    header = header if has_costs else header[::2]
    title = f"Each option at “{decision}”, beside the others"
    notable = sorted(family, key=lambda each: (each.verdict == FINE, -each.excess.size))[
        :MOST_SHOWN
    ]
    shown = [row(each) for each in family if any(each is other for other in notable)]
    if family[0].is_main:
        note = "These are the nearest to standing out." if family[MOST_SHOWN:] else ""
        found.compare(title, header, shown, scale, note=note)
    if family[MOST_SHOWN:] or not family[0].is_main:
        found.appendices[f"All options at “{decision}”"] = table_of(
            header, list(map(row, family)), scale
        )
