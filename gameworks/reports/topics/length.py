"""How long is a game, and how does it end?"""

from gameworks.analysis.shared.measures import is_lower_bound, measure
from gameworks.engine.game import rules_of
from gameworks.output.charts import report as charts
from gameworks.output.display import TextTable
from gameworks.reports.content import FACT, PROBLEM, Finding, Section, between, cell, count
from gameworks.reports.evidence import Evidence
from gameworks.reports.remedies.flaws import Flaw
from gameworks.reports.robustness import ChangedGame, Claim
from gameworks.stats.intervals import NO_DATA, Estimate
from gameworks.stats.tally import Tally

LENGTHS = {"median_turns": "Median", "turns": "Mean", "p90_turns": "9 in 10 end by"}
ENDINGS = {"win": "Won", "tie": "Tied", "loss": "Lost by all", "truncated": "Cut off"}
ABOUT = 0.2
"""A length within this fraction of another is about the same."""
NEVER_ENDING = 1000
"""More than any stake, so that it comes first."""
TOO_MANY_TIES, TOO_MANY_CUT = 0.1, 0.01


def section(evidence: Evidence) -> Section:
    found = Section("length", "Length and endings")
    for players, tally in evidence.tallies.items():
        found.record(players, "", {name: measure(tally, name) for name in LENGTHS})
        found.record(players, "", {name: tally.outcome(name) for name in ENDINGS})
    _length(found, evidence)
    if len(evidence.tallies) > 1:
        _by_players(found, evidence.tallies)
    _endings(found, evidence)
    return found


def turns(tally: Tally, name: str = "median_turns") -> str:
    at_least = "at least " * is_lower_bound(tally, name)
    return at_least + count(measure(tally, name).value, "turn")


def _length(found: Section, evidence: Evidence) -> None:
    tally, seconds = evidence.tally, rules_of(evidence.game).seconds_per_turn
    median = measure(tally, "median_turns")
    headline = f"A typical game lasts {turns(tally)}."
    fastest = count(tally.turns_quantile(0.1).value, "turn")
    if is_lower_bound(tally, "p90_turns"):
        detail = "Games that were cut off count at the length that they had reached."
    elif len(tally.turns) == 1:
        detail = "Every game that was played took exactly that."
    else:
        slowest = measure(tally, "p90_turns").value
        detail = f"One game in ten is over within {fastest}, and nine in ten within {slowest:,.0f}."
    source = f"assuming {seconds or 0:g} seconds a turn"
    if measured := evidence.measured_seconds_per_turn:
        seconds, source = measured, f"at the {measured:.1f} seconds a turn that playtesters took"
    if seconds:
        minutes = count(median.value * seconds / 60, "minute")
        at_least = "at least" if is_lower_bound(tally, "median_turns") else "about"
        detail = f"That is {at_least} {minutes}, {source}. {detail}"
    claim = Claim(
        f"A game lasts {turns(tally)}, give or take {ABOUT:.0%}",
        "the median, in turns",
        _median,
        (1 - ABOUT) * median.value,
        (1 + ABOUT) * median.value,
        scale=1,
        form=",.0f",
    )
    claims = [] if is_lower_bound(tally, "median_turns") else [claim]
    if tally.is_cut_off:
        headline = "Too many games are cut off for a verdict on their length."
    else:
        found.find(Finding(FACT, 70, headline, detail, claims))
    rows = [[title, _cell(tally, name)] for name, title in LENGTHS.items()]
    rows += [["Shortest seen", f"{min(tally.turns):,}"], ["Longest seen", f"{max(tally.turns):,}"]]
    chart = charts.lengths(tally.turns, median.value)
    found.show(headline, chart, TextTable([count(evidence.game.players, "player"), "Turns"], rows))


def _by_players(found: Section, tallies: dict[int, Tally]) -> None:
    few, many = min(tallies), max(tallies)
    title = (
        f"A typical game takes {turns(tallies[few])} with {count(few, 'player')}, "
        f"and {turns(tallies[many])} with {many}"
    )
    series = {
        label: {players: measure(tally, name) for players, tally in tallies.items()}
        for name, label in (("median_turns", "median"), ("p90_turns", "9 in 10 end by"))
    }
    rows = [[str(n), *(_cell(tally, name) for name in LENGTHS)] for n, tally in tallies.items()]
    chart = charts.lines(series, "Number of players", "Turns")
    cut = any(tally.count("truncated") for tally in tallies.values())
    note = "≥ marks a lower bound: some games were cut off." * cut
    found.show(title, chart, TextTable(["Players", *LENGTHS.values()], rows), note)


def _endings(found: Section, evidence: Evidence) -> None:
    tallies, players, settings = evidence.tallies, evidence.game.players, evidence.game.settings
    ties, cut = (evidence.tally.outcome(name) for name in ("tie", "truncated"))
    title = f"{ties.value:.1%} of games end in a tie, and {cut.value:.1%} are cut off"
    if not ties.value and not cut.value:
        title = "No game was tied, and none had to be cut off"
    if ties.low > TOO_MANY_TIES and not evidence.metric.scoring:
        claim = _frequent("tie", f"Over {TOO_MANY_TIES:.0%} of games are tied", TOO_MANY_TIES, ties)
        headline = f"{ties.value:.1%} of games end in a tie."
        detail = f"Several seats then share the win. The interval is {between(ties, '.1%')}."
        found.find(Finding(PROBLEM, ties.value, headline, detail, [claim], [Flaw("tie", players)]))

    stuck = [n for n in tallies if tallies[n].outcome("truncated", len(tallies)).low > TOO_MANY_CUT]
    if stuck:
        n = players if players in stuck else max(stuck, key=lambda n: tallies[n].count("truncated"))
        share = tallies[n].outcome("truncated")
        text = f"Over {TOO_MANY_CUT:.0%} of games are cut off"
        limits = f"{settings.max_turns:,} turns or {settings.max_steps:,} decisions"
        fate = (
            "count with the scores that they had reached"
            if evidence.metric.scoring
            else "have no winner"
        )
        found.find(
            Finding(
                PROBLEM,
                NEVER_ENDING * tallies[n].is_cut_off + share.value,
                f"With {count(n, 'player')}, {share.value:.1%} of games do not end.",
                f"The interval is {between(share, '.1%')}. They were cut off at the limit of "
                f"{limits}, and {fate}."
                + " So fairness and length get no verdict there."
                * tallies[n].is_cut_off,
                [_frequent("truncated", text, TOO_MANY_CUT, share)] * (n == players),
                [Flaw("truncated", n)],
            )
        )
    shown = [
        name for name in ENDINGS if name != "loss" or any(t.count(name) for t in tallies.values())
    ]
    rows = [[str(n), *(cell(t.outcome(name)) for name in shown)] for n, t in tallies.items()]
    grid = TextTable(["Players", *(ENDINGS[name] for name in shown)], rows)
    found.show(f"With {count(players, 'player')}, {title[0].lower()}{title[1:]}", None, grid)


def _cell(tally: Tally, name: str) -> str:
    form = ",.1f" if name == "turns" else ",.0f"
    return "≥ " * is_lower_bound(tally, name) + cell(measure(tally, name), form)


def _median(trial: ChangedGame, family_size: int) -> Estimate:
    return NO_DATA if trial.tally.is_cut_off else measure(trial.tally, "median_turns", family_size)


def _frequent(outcome: str, text: str, bar: float, share: Estimate) -> Claim:
    def share_in(trial: ChangedGame, family_size: int) -> Estimate:
        return trial.tally.outcome(outcome, family_size)

    return Claim(text, "their share, in %", share_in, low=bar, size=share.value)
