"""What happens in a game: where pawns land, and what the game counts."""

from collections import defaultdict

from gameworks.analysis.cards.impact import title_of
from gameworks.analysis.findings.figures import Count
from gameworks.analysis.findings.finding import Finding
from gameworks.analysis.findings.names import in_words
from gameworks.engine.game import components_of, rules_of
from gameworks.output.display import TextTable
from gameworks.reports.board import board_of
from gameworks.reports.content import Row, Scale, Section, cell
from gameworks.reports.evidence import Evidence
from gameworks.stats.intervals import Estimate

BUSIEST = 8


def section(evidence: Evidence) -> Section:
    found, tally = Section("happenings", "What happens in a game"), evidence.tally
    _landings(found, evidence)
    means = {name: tally.mean(name) for name in tally.columns.counters}
    means = {
        name: mean._replace(low=max(mean.low, min(mean.value, 0))) for name, mean in means.items()
    }
    found.record(evidence.game.players, "", means)
    groups: dict[str, dict[str, Estimate]] = defaultdict(dict)
    titles = {each.name: title_of(each) for each in components_of(evidence.game)}
    _by_seat(found, evidence, means, titles)
    means = {name: means[name] for name in tally.columns.table_counters}
    for name, mean in means.items():
        prefix, _, rest = name.partition("_")
        if rest and sum(other.startswith(f"{prefix}_") for other in means) > 1:
            groups[prefix][titles.get(rest, in_words(rest))] = mean
        else:
            groups[""][in_words(name)] = mean
    for prefix, members in groups.items():
        if prefix:
            _by_cause(found, evidence, prefix, members)
    if lone := groups.get(""):
        rows = [[name, cell(mean, ",.2f")] for name, mean in lone.items()]
        found.show("What else the game counts", None, TextTable(["Counter", "Per game"], rows))
    return found


def _by_seat(
    found: Section, evidence: Evidence, means: dict[str, Estimate], titles: dict[str, str]
) -> None:
    def in_full(counter: str) -> str:
        verb, _, rest = counter.partition("_")
        return f"{verb} {titles[rest]}" if rest in titles else in_words(counter)

    columns = evidence.tally.columns
    counters = columns.seat_counters
    rows = [
        [in_full(name), *(cell(means[column], ",.2f") for column in counters[name])]
        for name in evidence.tally.busiest_counters()
    ]
    header = ["Per game", *(f"Player {seat + 1}" for seat in range(columns.players))]
    if rows:
        note = "The highest counts come first. Counters that stayed at 0 are left out."
        found.show(
            "What the game counts for each player", None, TextTable(header, rows[:BUSIEST]), note
        )
    if rows[BUSIEST:]:
        found.appendices["All that it counts for each player"] = TextTable(header, rows)


def _landings(found: Section, evidence: Evidence) -> None:
    landings = evidence.course.landings() if evidence.course else {}
    board = board_of(evidence.game, {square: each.value for square, each in landings.items()})
    if not landings or board is None:
        return
    for square, each in landings.items():
        found.record(evidence.game.players, f"square {square}", {"landings": each})
    labels = {number: square.label for number, square in enumerate(board.squares) if square.label}
    names = {n: f"{n} ({labels[n]})" if n in labels else str(n) for n in landings}
    ranked = sorted(landings, key=lambda square: -landings[square].value)
    share = landings[ranked[0]].value / sum(each.value for each in landings.values())
    rows = [[names[square], cell(landings[square], ".2f")] for square in ranked]
    header = ["Square", "Landings per game"]
    found.show(
        f"Square {names[ranked[0]]} is the busiest, with {share:.1%} of all landings",
        board,
        TextTable(header, rows[:BUSIEST]),
        "Each square shows its share of the landings, in %. The darker, the busier.",
    )
    if rows[BUSIEST:]:
        found.appendices["Landings on every square"] = TextTable(header, rows)


def _by_cause(found: Section, evidence: Evidence, subject: str, means: dict[str, Estimate]) -> None:
    ranked = dict(sorted(means.items(), key=lambda item: -item[1].value))
    total, (top, most) = sum(mean.value for mean in means.values()), next(iter(ranked.items()))
    is_score = subject == rules_of(evidence.game).score_name
    title = f"{subject.capitalize()} by {'cause' if is_score else 'kind'}"
    parts_of_a_whole = total > 0 and all(mean.value >= 0 for mean in means.values())
    if parts_of_a_whole:
        title += f": “{top}” is the commonest, at {most.value / total:.0%} of the total"
    if parts_of_a_whole and is_score:
        amounts = {"own": Count(most.value, decimals=1), "total": Count(total, decimals=1)}
        found.add(Finding("main_cause", amounts | {"score": subject, "cause": top}))
    rows = [Row(name, mean) for name, mean in ranked.items()]
    found.compare(title, [subject.capitalize()], rows, Scale("In a game", ",.2f"))
