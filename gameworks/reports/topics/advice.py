"""What to change: at most three changes, each of which was measured to work."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from gameworks.analysis.prices.result import loss
from gameworks.analysis.prices.worth import MUST
from gameworks.analysis.shared.measures import ENDINGS
from gameworks.analysis.shared.result import listed, points
from gameworks.analysis.tournaments import has_decisions
from gameworks.engine.game import Game, setting_fields
from gameworks.engine.match import Match
from gameworks.engine.narration import capitalise
from gameworks.kit.settings import setting_info
from gameworks.output.display import TextTable
from gameworks.policies.constraints.card_taking import card_taking_of
from gameworks.reports.content import (
    PROBLEM,
    Finding,
    Section,
    count,
    estimate_text,
    gap_text,
    gets,
    mean_cell,
    mean_title,
    measure_name,
    verdict_on_table,
)
from gameworks.reports.evidence import Evidence
from gameworks.reports.language import (
    in_words,
    member_names,
    setting_meaning,
    setting_name,
    setting_value,
    setting_words,
)
from gameworks.reports.remedies.flaws import CARD, FACTIONS, LINEUP, Flaw
from gameworks.reports.remedies.options import Option
from gameworks.reports.remedies.prices import reprice
from gameworks.reports.remedies.search import Remedy, Search
from gameworks.reports.rerun_command import Request
from gameworks.reports.topics.length import turns

MOST_CHANGES, MOST_SOUGHT = 3, 5
ENDED = {"tie": "tied", "loss": "lost by all", "truncated": "cut off"}
RETRAINED = "Tested by itself, on fresh games, with a player that was retrained for the change."
AS_THEY_ARE = "Tested by itself, on fresh games. No player could be retrained for it."


@dataclass(frozen=True)
class Advice:
    change: str
    reason: str
    effect: str
    test: str
    settings: Mapping[str, Any]
    command: str

    @property
    def text(self) -> str:
        return f"{self.change} {self.reason} {self.effect} {self.test}"


@dataclass
class Changes:
    advice: list[Advice] = field(default_factory=list)
    summary: str = ""
    """What is left unmended, or that nothing needs changing."""
    section: Section = field(default_factory=lambda: Section("remedies", "The changes, tested"))


def what_to_change(evidence: Evidence, findings: list[Finding], request: Request) -> Changes:
    """Also tells each finding with a flaw how the search for a remedy went."""
    evidence.stage("what to change")
    found, problems = Changes(), [finding for finding in findings if finding.tone == PROBLEM]
    found.section.intro = (
        "Rulings were switched, numbers moved and effects dropped, one setting at a time. Only the "
        "fresh games of the last test count here. The changes were not tried together."
    )
    retrainer, players = evidence.cast.retrainer, set(evidence.provenance.policies)
    is_random = (
        players == {"random"}
        and has_decisions(evidence.game)
        and not (retrainer and retrainer.adapts)
    )
    has_a_must = False
    for finding, flaw in [(each, flaw) for each in problems for flaw in each.flaws][:MOST_SOUGHT]:
        if is_random and flaw.kind != LINEUP:
            finding.advice = "No change is advised, since these games were played at random."
        elif has_a_must and not _is_a_must(evidence, flaw):
            finding.advice = "This may come from the must, so mend that first."
        elif len(found.advice) < MOST_CHANGES:
            seek = _for_a_card if flaw.kind == CARD else _for_the_table
            outcome = seek(found.section, evidence, flaw, finding, request)
            if isinstance(outcome, Advice):
                if all(outcome.settings.keys() != each.settings.keys() for each in found.advice):
                    found.advice.append(outcome)
                has_a_must, outcome = has_a_must or _is_a_must(evidence, flaw), outcome.change
            finding.advice = f"{finding.advice} {outcome}".strip()
    left = [each for each in problems if all(each.headline != a.reason for a in found.advice)]
    if not problems:
        found.summary = (
            "Nothing needs changing: none of the flaws that this report looks for was surely found."
        )
        if evidence.sizes.games < 10_000:
            found.summary += " So few games show only large ones."
    elif left:
        more = f" The findings have {count(len(left) - 1, 'more problem')}." * bool(left[1:])
        opening = (
            "No change is offered for this"
            if found.advice
            else "No change that was tried surely helps. The first problem is this"
        )
        found.summary = f"{opening}: {left[0].headline}{more}"
    return found


def _is_a_must(evidence: Evidence, flaw: Flaw) -> bool:
    musts = [each.offer.card for each in evidence.worths if each.final_verdict == MUST]
    return flaw.kind == CARD and flaw.name in musts


def _for_a_card(
    section: Section, evidence: Evidence, flaw: Flaw, finding: Finding, request: Request
) -> Advice | str:
    retrainer, game, title = (
        evidence.cast.retrainer,
        evidence.game,
        card_taking_of(evidence.game).titles[flaw.name],
    )
    assert retrainer
    before = next(each for each in evidence.worths if each.offer.card == flaw.name)
    found = reprice(
        before,
        retrainer,
        evidence.priced_games,
        evidence.match.seed,
        evidence.pool,
        evidence.match.options,
    )
    if not (found.option and found.after):
        if not found.tried:
            return f"{capitalise(title)} has no number to change, so this takes a new rule."
        return f"No other number on {title} mends it ({found.tried} tried)."
    after, change = found.after, _in_words(game, found.option)
    section.record(game.players, change, {"worth": after.worth, "take_rate": after.take_rate})
    effect = (
        f"It is then no must: {loss(after)}." if before.verdict == MUST else "It is then not dead."
    )
    effect += f" A free seat takes it in {estimate_text(after.take_rate, '.0%')} of its games."
    if after.forced:
        gain = gap_text(after.metric, after.forced, "+.1f")
        effect += f" Taking one at the first chance changes a seat's {after.metric.noun} by {gain}."
    command = request.command(after.offer.game)
    return Advice(change, finding.headline, effect, RETRAINED, found.option.values, command)


def _for_the_table(
    section: Section, evidence: Evidence, flaw: Flaw, finding: Finding, request: Request
) -> Advice | str:
    match = (
        evidence.lineups[flaw.name][0] if flaw.kind == LINEUP else evidence.matches[flaw.players]
    )
    if flaw.kind == FACTIONS and (bot := evidence.trait_players.get(flaw.name)):
        match = match.variant(policies=[bot] * flaw.players)
    search = Search(flaw, match, evidence.metric, evidence.sizes.each(0.4), evidence.pool)
    found = search.treatment(evidence.busiest, evidence.cast.retrainer)
    names = _names(flaw, match)
    if found.rejected:
        change = _in_words(match.game, found.rejected, names)
        return (
            "One change helps these bots, but not surely a retrained player, so it is not "
            f"advised: {change}"
        )
    if not found.remedy:
        if not found.tried:
            return "The game has no setting to try, so this takes a new rule."
        return (
            f"No change of one setting surely helps ({found.tried} tried), so this may take a new "
            "rule."
        )
    remedy, changed = found.remedy, match.game.with_settings(found.remedy.option.values)
    change = _in_words(match.game, remedy.option, names)
    command = request.command(changed)
    if flaw.kind == LINEUP:
        table = replace(request, policies=list(match.policies), strongest=None, thorough=False)  # type: ignore[arg-type]
        command = table.command(changed, "simulate")
    effect = _effect(section, remedy, change, names)
    test = RETRAINED if remedy.is_retrained else AS_THEY_ARE
    return Advice(change, finding.headline, effect, test, remedy.option.values, command)


def _names(flaw: Flaw, match: Match) -> list[str]:
    """Of the seats, or of the players at a mixed table."""
    if flaw.kind != LINEUP:
        return [f"seat {seat}" for seat in range(flaw.players)]
    members = [policy.name for policy in match.policies]
    return list(map(member_names(members).__getitem__, members))


def _in_words(game: Game, option: Option, seats: list[str] | None = None) -> str:
    if option.words:
        return f"{option.words}."
    ((key, value),) = option.values.items()
    name, declared = setting_name(game, key), setting_info(setting_fields(game)[key])
    meaning = f" ({text})" if (text := setting_meaning(game, key)) else ""
    if declared.means:
        return f"Play with {setting_words(game, key, value)}."
    if declared.per_seat and seats:
        each = listed([f"{n:g} for {seat}" for n, seat in zip(value, seats, strict=True)], 16)
        return f"Set {name} to {each}.{meaning}"
    old, new = (setting_value(game, key, each) for each in (game.settings.flat()[key], value))
    return f"Change {name} from {old} to {new}.{meaning}"


def _effect(section: Section, remedy: Remedy, change: str, seats: list[str]) -> str:
    before, after, flaw = remedy.before, remedy.after, remedy.before.flaw
    metric, fall = after.metric, after.change_from(before).negated()
    length = f" A typical game then lasts {turns(after.tally)}." * (
        abs(after.turns / before.turns - 1) > 0.1
    )
    if flaw.kind in ENDINGS:
        section.record(flaw.players, change, {flaw.kind: after.figure})
        return (
            f"In its test, {before.figure.value:.1%} of games are {ENDED[flaw.kind]} without it "
            f"and {estimate_text(after.figure)} with it, a fall of "
            f"{estimate_text(points(fall.within(-1, 1)), '.1f', 'points')}.{length}"
        )
    names = {
        key: in_words(key) if flaw.kind == FACTIONS else seats[int(key)] for key in after.groups
    }
    for key, each in after.groups.items():
        section.record(flaw.players, f"{change} {names[key]}", {measure_name(metric): each.mean})
    rows = [
        [names[key], mean_cell(metric, each.mean), each.verdict]
        for key, each in after.groups.items()
    ]
    note = f"With the change: {count(flaw.players, 'player')}, {count(after.tally.games, 'game')}."
    section.show(change, None, TextTable(["", mean_title(metric), "Verdict"], rows), note)
    ends = [key for key in (before.ranked[0], before.ranked[-1]) if key in after.groups]
    told = [f"{names[key]} {gets(metric, after.groups[key].mean)}" for key in ends]
    if not after.tally.is_contest:
        told = [
            f"tables with {names[key]} {gets(metric, after.groups[key].mean, True)}" for key in ends
        ]
    state = {
        "fair": " All are then fair.",
        "uneven": f" A gap of {metric.amount(after.figure.value)} is left.",
    }.get(verdict_on_table(list(after.groups.values())), "")
    return (
        f"Then {listed(told)}. The gap between the best and the worst shrinks by "
        f"{gap_text(metric, fall)}.{state}{length}"
    )
