"""Findings on the options of a game's decisions."""

from statistics import median
from typing import Any

from gameworks.analysis.choices.judging import Judge
from gameworks.analysis.choices.verdicts import FINE, TOO_STRONG, Judged
from gameworks.analysis.findings.figures import YES, Count, Gain, Names, Payoff, Share
from gameworks.analysis.findings.finding import Finding, finding
from gameworks.analysis.findings.names import in_words
from gameworks.stats.verdicts import UNDECIDED


def option_facts(judged: Judged) -> dict[str, Any]:
    own, metric = judged.measured, judged.peers.metric
    gain, staple = metric.sign * own.when_taken.value, judged.displaced
    is_overlooked = judged.rarity.is_sure and judged.verdict == TOO_STRONG
    return {
        "name": own.option.title,
        "taken": Share(own.taken),
        "peers_taken": Share(median(each.taken for each in judged.near)) if judged.near else None,
        "waits": Count(1 / own.turnover, "turn"),
        "peers_wait": Count(1 / judged.peers_turnover, "turn"),
        "peers": "the others" if own.cost is None else "others of a like cost",
        "dearer": judged.dearer.option.title
        if judged.dearer and judged.above_dearer.is_sure
        else None,
        "staple": staple.option.title if staple and judged.displaces_a_staple.is_sure else None,
        "picks": Share(own.share_of_picks) if judged.crowds_out.is_sure else None,
        "with_it": None if is_overlooked else Payoff(own.payoff, metric, 0),
        "without": Payoff(own.payoff - gain, metric, 0),
        "worth": Gain(metric.sign * own.worth.value, metric),
        "overlooked": Gain(metric.sign * own.worth.value, metric) if is_overlooked else None,
    }


def option_fault(judged: Judged) -> Finding:
    has_cost = judged.measured.cost is not None
    if judged.verdict == TOO_STRONG:
        kind = "too_cheap" if has_cost else "too_strong"
    elif judged.is_out_of_reach or judged.left_lying.is_sure:
        kind = "out_of_reach" if judged.is_out_of_reach else "left_lying"
    else:
        kind = "too_dear" if has_cost else "too_weak"
    subject = f"{judged.option.name} {judged.verdict}"
    return Finding(kind, option_facts(judged), judged.stake, subject)


def option_findings(judge: Judge) -> list[Finding]:
    """The faults, and then what is known of the rest."""
    faults = judge.faults
    own = [each for each in judge.judged.values() if each.can_be_fault]
    flagged = {each.option.subject for each in faults}
    unsure = {
        each.option.subject: each.option.title
        for each in own
        if each.verdict == UNDECIDED and each.is_main and each.option.subject not in flagged
    }
    fine = {each.option.subject for each in own if each.verdict == FINE} - flagged - {*unsure}
    noun = "card" if all(each.option.is_card for each in own) else "option"
    found = list(map(option_fault, faults))
    if fine:
        kind = "other_options_fine" if faults or unsure else "options_fine"
        noun = f"other {noun}" if faults else noun
        decisions = dict.fromkeys(f"“{in_words(each.option.decision)}”" for each in own)
        facts = {
            "decisions": Names([*decisions]),
            "has_hands": bool(judge.survey.from_hand) and YES,
        }
        found.append(Finding(kind, {"fine": Count(len(fine), noun), "noun": noun, **facts}))
    if unsure:
        found.append(finding("options_undecided", names=Names(list(unsure.values()))))
    dealt = [
        each for each in judge.judged.values() if each.option.is_card and not each.can_be_fault
    ]
    if not own and (valued := [each for each in dealt if each.strength.low > 0]):
        best = max(valued, key=lambda each: each.strength.value)
        found.append(Finding("best_dealt", option_facts(best)))
    return found
