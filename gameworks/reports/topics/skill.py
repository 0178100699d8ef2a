"""Does skill count, which decisions matter, and does a cheap tactic win?"""

from gameworks.analysis.shared.plans import playouts
from gameworks.analysis.shared.result import listed, margin_text, points
from gameworks.analysis.shared.rotation import Performance
from gameworks.analysis.skill.result import DECISION, LADDER, TACTIC, Key, _lost
from gameworks.analysis.tournaments import has_decisions
from gameworks.output.charts import report as charts
from gameworks.output.display import Grid
from gameworks.reports.content import (
    FACT,
    OPEN,
    PROBLEM,
    SOUND,
    Finding,
    Section,
    cell,
    estimate_text,
)
from gameworks.reports.evidence import Evidence
from gameworks.reports.robustness import Claim
from gameworks.stats.fairness import MARGIN
from gameworks.stats.intervals import Estimate

MOST_CLAIMS = 3


def section(evidence: Evidence) -> Section:
    found, skill = Section("skill", "Skill and tactics"), evidence.skill
    if not has_decisions(evidence.game):
        detail = "Nobody ever has a choice, so there is no tactic to find either."
        found.find(Finding(FACT, 45, "Skill does not count: the game has no decisions.", detail))
    if not any(
        showing.win_share().value or showing.edge().value for showing in skill._showings.values()
    ):
        return found
    found.intro = "One bot sits at a table of another, in each seat in turn, with the same luck."
    for (part, name, against), showing in skill._showings.items():
        figures = {"share_lost": _lost(showing)} if part == DECISION else {"edge": showing.edge()}
        figures["win_share"] = showing.win_share()
        found.record(evidence.game.players, f"{part}: {name} against {against}", figures)
    for part, tell in ((LADDER, _ladder), (DECISION, _decisions), (TACTIC, _tactics)):
        if duels := skill._part(part):
            tell(found, evidence, duels, {key: skill._verdict(key).word for key in duels})
    return found


def _ladder(
    found: Section, evidence: Evidence, duels: dict[Key, Performance], words: dict[Key, str]
) -> None:
    if steps := evidence.skill._sure(LADDER):
        told = steps if len(steps) < 3 else [steps[0], steps[-1]]
        detail = f"{_results(duels, told)}."
        quick = [key for key in steps if not playouts(evidence.policy(key[1]))]
        claims = [_claim(evidence, key, wins=True) for key in quick[:1]]
        finding = Finding(SOUND, 45, "Skill counts.", detail, claims)
    else:
        best = max(duels, key=lambda key: duels[key].edge().value)
        detail = f"{_results(duels, [best])}."
        if "undecided" in words.values():
            finding = Finding(OPEN, 45, "It is undecided whether skill counts.", detail)
        else:
            finding = Finding(PROBLEM, 5, "Better bots do not win more.", detail)
    found.find(finding)
    _show_duels(found, finding.headline, duels, words)


def _decisions(
    found: Section, evidence: Evidence, duels: dict[Key, Performance], words: dict[Key, str]
) -> None:
    lost = {key: points(_lost(showing)) for key, showing in duels.items()}
    title = f"No kind of decision is surely worth over {margin_text(MARGIN)}"
    if matter := evidence.skill._sure(DECISION):
        _, kind, policy = matter[0]
        title = f"The decision that matters most is “{kind}”."
        detail = (
            f"Taken at random, it costs {policy} {estimate_text(lost[matter[0]], '.1f', 'points')}."
        )
        if idle := [f"“{key[1]}”" for key in duels if words[key] == "negligible"]:
            detail += f" Next to nothing hangs on {listed(idle)}."
        if len(evidence.game.decisions) > 1:
            found.find(Finding(FACT, 40, title, detail))
    chart = charts.dots(
        {key[1]: each for key, each in lost.items()},
        "Win share lost by deciding at random (points)",
        0,
        100 * MARGIN,
    )
    rows = [[key[1], cell(each, ".1f"), words[key]] for key, each in lost.items()]
    note = f"Played by {next(iter(duels))[2]}, with one kind of decision taken at random for it."
    found.show(title, chart, Grid(["Decision", "Points lost", "Verdict"], rows), note)


def _tactics(
    found: Section, evidence: Evidence, duels: dict[Key, Performance], words: dict[Key, str]
) -> None:
    ranked = sorted(duels, key=lambda key: -duels[key].edge().value)
    if flaws := [key for key in ranked if key in evidence.skill._sure(TACTIC)]:
        finding = Finding(
            PROBLEM,
            200 * duels[flaws[0]].edge().value,
            f"A cheap tactic wins: {listed([key[1] for key in flaws])}.",
            f"{_results(duels, flaws[:MOST_CLAIMS])}.",
            [_claim(evidence, key, wins=True) for key in flaws[:MOST_CLAIMS]],
        )
    elif "undecided" in words.values():
        unsure = [key for key in ranked if words[key] == "undecided"]
        detail = f"{_results(duels, unsure[:MOST_CLAIMS])}."
        finding = Finding(OPEN, 35, "It is undecided whether a cheap tactic wins.", detail)
    else:
        detail = f"{_results(duels, ranked[:MOST_CLAIMS])}."
        claims = [_claim(evidence, ranked[0], wins=False)]
        finding = Finding(SOUND, 35, "No cheap tactic that was tried wins.", detail, claims)
    found.find(finding)
    _show_duels(found, finding.headline, duels, words)


def _results(duels: dict[Key, Performance], keys: list[Key]) -> str:
    def result(key: Key) -> str:
        showing, (_, name, against) = duels[key], key
        if showing.together:
            scale = 100 * showing.players
            change = estimate_text(
                Estimate(*(scale * end for end in showing.gain())), "+.1f", "points"
            )
            return f"with {name} in the place of one {against}, wins change by {change}"
        return f"among {against}, {name} wins {estimate_text(showing.win_share())}"

    first = duels[keys[0]]
    even = first.win_share().value - first.edge().value
    told = "; ".join(map(result, keys)) + ("" if first.together else f"; even is {even:.0%}")
    return told[0].upper() + told[1:]


def _show_duels(
    found: Section, title: str, duels: dict[Key, Performance], words: dict[Key, str]
) -> None:
    together = all(showing.together for showing in duels.values())
    axis = "Win share gained (points)" if together else "Win share over even (points)"
    edges = {f"{a}\namong {b}": points(each.edge()) for (_, a, b), each in duels.items()}
    rows = [[f"{key[1]} among {key[2]}", cell(duels[key].win_share()), words[key]] for key in duels]
    found.show(
        title, charts.dots(edges, axis, 0, 100 * MARGIN), Grid(["Bot", "Wins", "Verdict"], rows)
    )


def _claim(evidence: Evidence, key: Key, wins: bool) -> Claim:
    _, name, against = key
    one, others = evidence.policy(name), evidence.policy(against)
    return Claim(
        f"{name} {'beats' if wins else 'does not beat'} a table of {against}",
        "its share over even, in points",
        lambda trial, among: trial.edge(one, others, among),
        *((MARGIN, 1.0) if wins else (-1.0, MARGIN)),
    )
