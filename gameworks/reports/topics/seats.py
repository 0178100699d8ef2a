"""Is any seat favoured, at any number of players?"""

import math

from gameworks.analysis.shared.measures import measure, spread
from gameworks.analysis.shared.result import listed, points
from gameworks.output.charts import report as charts
from gameworks.output.display import TextTable
from gameworks.reports.content import (
    FACT,
    OPEN,
    PROBLEM,
    SOUND,
    UNEVEN,
    Finding,
    Section,
    cell,
    count,
    estimate_text,
    even_share,
    gap_cell,
    gap_text,
    mean_axis,
    mean_cell,
    mean_text,
    mean_title,
    measure_name,
    number,
    verdict_on_table,
)
from gameworks.reports.evidence import Evidence
from gameworks.reports.remedies.flaws import SEATS, Flaw
from gameworks.reports.robustness import ChangedGame, Claim
from gameworks.stats import intervals
from gameworks.stats.intervals import NO_DATA, Estimate
from gameworks.stats.payoff_metric import PayoffMetric, Standing
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import MARGIN, NO_VERDICT

OTHER_SIZES = 0.5


def section(evidence: Evidence) -> Section:
    found, players = Section("seats", "Seats"), evidence.game.players
    # One family of verdicts, so that a fair game is seldom called unfair at any table size.
    family_size, metric = sum(evidence.tallies), evidence.metric
    tables = {n: metric.seat_standings(tally, family_size) for n, tally in evidence.tallies.items()}
    for n, table in tables.items():
        for seat, standing in enumerate(table):
            found.record(n, f"seat {seat}", {measure_name(metric): standing.mean})
        found.record(n, "", {spread(evidence.tally.columns): _spread(evidence.tallies[n])})
    rivals = {n: table for n, table in tables.items() if evidence.tallies[n].is_contest}
    judged = [n for n in rivals if n != players and not evidence.tallies[n].is_cut_off]
    if evidence.tally.is_cut_off:
        _cut_off(found, evidence, tables[players])
    elif players not in rivals:
        (_one_score if metric.scoring else _as_one)(found, evidence)
    elif evidence.provenance.no_verdict_reason:
        _unlike(found, evidence, tables[players])
        return found
    elif evidence.tally.columns.teams and not metric.scoring:
        _own_teams(found, evidence, tables[players])
    else:
        found.intro = _what_is_fair(metric)
        _own_table(found, evidence, tables[players])
    if judged:
        _other_tables(found, evidence, rivals)
    return found


def _what_is_fair(metric: PayoffMetric) -> str:
    near, beyond = metric.margin_text, "favoured or handicapped if it is surely beyond that."
    if metric.scoring:
        return (
            f"{metric.aim_text} A seat is fair if its mean score is surely within {near} of "
            f"the table's, and {beyond}"
        )
    return (
        f"A seat is fair if its share of the wins is surely within {near} of even, and {beyond} "
        "Tied seats share a win."
    )


def _spread(tally: Tally) -> Estimate:
    return measure(tally, spread(tally.columns))


def _own_table(found: Section, evidence: Evidence, table: list[Standing]) -> None:
    players, tally, metric = len(table), evidence.tally, evidence.metric
    even = sum(standing.mean.value for standing in table) / players
    line = "the table's mean" if metric.scoring else "the even share"
    shares = f"Seat {_best_and_worst(metric, table)}; " + (
        f"{line} is {number(even, metric.form(''))}."
        if metric.scoring
        else f"an even share is {even:.1%}."
    )
    best, worst = _extremes(metric, table)
    verdict = verdict_on_table(table)
    if verdict == "uneven":
        seats = [seat for seat in (best, worst) if table[seat].verdict in UNEVEN]
        seats = seats or [n for n, standing in enumerate(table) if standing.verdict in UNEVEN][:1]
        claims = [_seat_claim(metric, players, seat, table[seat]) for seat in seats]
        tilts = listed([_tilt(metric, table, seat) for seat in seats])
        headline = f"With {players} players, {tilts}."
        finding = Finding(
            PROBLEM,
            _stake(metric, tally, table),
            headline,
            shares,
            claims,
            [Flaw(SEATS, players)],
        )
    elif verdict == "fair":
        furthest = _furthest(table)
        differs = f" {_two_answers(metric, table, furthest)}" * bool(
            table[furthest].judged.difference
        )
        headline = f"With {players} players, the seats are fair."
        claim = _near_even(metric, "The seats are fair", 1)
        finding = Finding(SOUND, 90, headline, shares + differs, [claim])
    else:
        furthest = _furthest(table)
        headline = f"With {players} players, it is undecided whether the seats are fair."
        claims = []
        if all(each.judged.is_marginal or each.verdict == "fair" for each in table):
            headline = f"With {players} players, the seats are fair or just about."
            claims = [_near_even(metric, "No seat is twice the margin from even", 2)]
        detail = f"{shares} {_two_answers(metric, table, furthest)}"
        finding = Finding(OPEN, 90, headline, detail, claims, advice=_to_settle(table))
    found.find(finding)
    rows = [
        [f"Seat {n}", mean_cell(metric, each.mean), each.verdict] for n, each in enumerate(table)
    ]
    chart = charts.dots(
        {f"Seat {n}": metric.scaled(each.mean) for n, each in enumerate(table)},
        mean_axis(metric),
        metric.scale * even,
        metric.scale * metric.absolute_margin,
        [each.verdict for each in table],
    )
    note = f"The line is {line}, and the band lies within {metric.margin_text} of it."
    found.show(
        finding.headline, chart, TextTable(["Seat", mean_title(metric), "Verdict"], rows), note
    )


def _own_teams(found: Section, evidence: Evidence, seats: list[Standing]) -> None:
    tally, metric, players = evidence.tally, evidence.metric, len(seats)
    teams, table = tally.columns.teams, metric.team_standings(tally)
    names = [
        f"{'Seats' if team[1:] else 'Seat'} {listed(list(map(str, team)), 16)}" for team in teams
    ]
    verdict, opening = verdict_on_table(table), f"With {players} players,"
    shares = "; ".join(
        f"{name.lower()}, {estimate_text(each.mean)}"
        for name, each in zip(names, table, strict=True)
    )
    detail = f"Their shares of the wins are: {shares}. An even share is {1 / len(teams):.1%}."
    if verdict == "uneven":
        seat = teams[_furthest(table)][0]
        claims = (
            [_seat_claim(metric, players, seat, seats[seat])]
            if seats[seat].verdict in UNEVEN
            else []
        )
        stake, headline = _stake(metric, tally, seats), f"{opening} the teams are uneven."
        finding = Finding(PROBLEM, stake, headline, detail, claims, [Flaw(SEATS, players)])
    elif verdict == "fair":
        claims = [_near_even(metric, "The teams are fair", 1)]
        finding = Finding(SOUND, 90, f"{opening} the teams are fair.", detail, claims)
    else:
        headline = f"{opening} it is undecided whether the teams are fair."
        finding = Finding(OPEN, 90, headline, detail, advice=_to_settle(table))
    found.intro = (
        f"A team is fair if its share of the wins is surely within {metric.margin_text} of even."
    )
    found.find(finding)
    by_name = dict(zip(names, table, strict=True))
    chart = charts.dots(
        {name: metric.scaled(each.mean) for name, each in by_name.items()},
        mean_axis(metric),
        metric.scale / len(teams),
        metric.scale * metric.absolute_margin,
        [each.verdict for each in table],
    )
    rows = [[name, mean_cell(metric, each.mean), each.verdict] for name, each in by_name.items()]
    found.show(finding.headline, chart, TextTable(["Team", mean_title(metric), "Verdict"], rows))


def _other_tables(found: Section, evidence: Evidence, tables: dict[int, list[Standing]]) -> None:
    own, metric = evidence.game.players, evidence.metric
    verdicts = {n: verdict_on_table(table) for n, table in tables.items()}
    spreads = {n: _spread(evidence.tallies[n]) for n in tables}
    others = {
        word: [n for n in tables if n != own and verdicts[n] == word]
        for word in ("uneven", "fair", "undecided")
    }
    if others["uneven"]:
        stakes = {n: _stake(metric, evidence.tallies[n], tables[n]) for n in others["uneven"]}
        n = max(stakes, key=stakes.__getitem__)
        seat, is_known = _furthest(tables[n]), verdicts.get(own) == "uneven"
        finding = Finding(
            PROBLEM,
            # What was asked about comes before another table size that is as uneven.
            min(stakes[n] * OTHER_SIZES, found.findings[0].weight if is_known else math.inf),
            f"With {_counts(others['uneven'])} players, the seats are uneven.",
            f"{f'It is worst with {n} players: seat' if others['uneven'][1:] else 'Seat'} "
            f"{_best_and_worst(metric, tables[n])}.",
            [_seat_claim(metric, n, seat, tables[n][seat], f" with {n} players")]
            * (tables[n][seat].verdict in UNEVEN),
            [] if is_known else [Flaw(SEATS, n)],
        )
    else:
        word = "undecided" if others["undecided"] else "fair"
        widest = max([*others["fair"], *others["undecided"]], key=lambda n: spreads[n].value)
        some_of_each = others["undecided"] and others["fair"]
        fair = f"They are fair with {_counts(others['fair'])}. " if some_of_each else ""
        finding = Finding(
            SOUND if word == "fair" else OPEN,
            80,
            f"With {_counts(others[word])} players, "
            + ("the seats are fair." if word == "fair" else "the seats' fairness is undecided."),
            f"{fair}The best seat is furthest ahead of the worst with {widest} "
            f"players: by {gap_text(metric, spreads[widest])}. "
            + _two_answers(metric, tables[widest], _furthest(tables[widest])),
            advice=_to_settle([each for n in others["undecided"] for each in tables[n]]),
        )
    found.find(finding)

    edges = {
        n: [(metric.scaled(_over_even(each)), each.verdict) for each in table]
        for n, table in tables.items()
    }
    rows = [
        [
            str(n),
            *(f"seat {seat}" for seat in _extremes(metric, table)),
            gap_cell(metric, spreads[n]),
            verdicts[n],
        ]
        for n, table in tables.items()
    ]
    grid = TextTable(["Players", "Best", "Worst", f"Gap in {metric.unit}", "Verdict"], rows)
    note = "The band marks what counts as fair."
    line = "table's mean" if metric.scoring else "even share"
    chart = charts.seats(
        edges, metric.scale * metric.absolute_margin, f"Over the {line} ({metric.unit})"
    )
    found.show(finding.headline, chart, grid, note)
    rows = [
        [str(n), str(seat), mean_cell(metric, each.mean), each.verdict]
        for n, table in tables.items()
        for seat, each in enumerate(table)
    ]
    title = f"Every seat's {'score' if metric.scoring else 'share'}"
    found.appendices[title] = TextTable(["Players", "Seat", mean_title(metric), "Verdict"], rows)


def _one_score(found: Section, evidence: Evidence) -> None:
    """A game for one, or one in which all seats were seen to score alike."""
    players, metric = evidence.game.players, evidence.metric
    means = {n: t.mean("score_0") for n, t in evidence.tallies.items() if not t.is_contest}
    who = "The one player" if players == 1 else "Each seat"
    why = "" if players == 1 else " All scored alike in every game, so no seat is favoured."
    size = number(means[players].value, metric.form(""))
    headline = f"{who} scores {size} {metric.unit} a game."
    exact = estimate_text(means[players], metric.form(""))
    detail = f"That is a mean of {exact}. {metric.aim_text}{why}"
    found.find(Finding(FACT, 90, headline, detail))
    chart = charts.dots({count(n, "player"): m for n, m in means.items()}, mean_axis(metric), None)
    rows = [[str(n), mean_cell(metric, mean)] for n, mean in means.items()]
    found.show(headline, chart, TextTable(["Players", mean_title(metric)], rows))


def _as_one(found: Section, evidence: Evidence) -> None:
    """A game for one, a co-operative game, or one that nobody was seen to win."""
    rates = {
        n: intervals.proportion(t.count("win"), t.games, confidence=t.confidence)
        for n, t in evidence.tallies.items()
    }
    players, tally = evidence.game.players, evidence.tally
    rate = rates[players]
    if not rate.value:
        detail = f"Not one of {count(tally.games, 'game')} was won."
        tone = PROBLEM if tally.count("loss") and rate.high < MARGIN else OPEN
        finding = Finding(tone, 90, "Nobody wins, so the seats cannot be judged.", detail)
    else:
        who = "The one player wins" if players == 1 else "The table wins"
        why = "" if players == 1 else " All win or lose together, so no seat is favoured."
        finding = Finding(FACT, 90, f"{who} {estimate_text(rate)} of games.", why.strip())
    found.find(finding)
    rates = {n: rate for n, rate in rates.items() if not evidence.tallies[n].is_contest}
    chart = charts.dots(
        {count(n, "player"): points(r) for n, r in rates.items()}, "Games won (%)", None
    )
    grid = TextTable(["Players", "Games won"], [[str(n), cell(rate)] for n, rate in rates.items()])
    found.show(finding.headline, chart if rate.value else None, grid)


def _unlike(found: Section, evidence: Evidence, table: list[Standing]) -> None:
    metric = evidence.metric
    names, (best, _) = evidence.provenance.policies, _extremes(metric, table)
    leads = "has the best mean score" if metric.scoring else "wins most often"
    headline = f"Seat {best}, played by {names[best]}, {leads}."
    why = (
        "The seats have unlike policies, so they get no verdict: for that, give one policy to all."
    )
    if evidence.provenance.position:
        why = "The games start from a position, so the seats get no verdict."
    detail = f"It {mean_text(metric, table[best].mean)}. {why}"
    found.find(Finding(FACT, 90, headline, detail))
    means = {f"Seat {n}: {names[n]}": each.mean for n, each in enumerate(table)}
    scaled = {seat: metric.scaled(mean) for seat, mean in means.items()}
    rows = [[seat, mean_cell(metric, mean)] for seat, mean in means.items()]
    grid = TextTable(["Seat", mean_title(metric)], rows)
    found.show(headline, charts.dots(scaled, mean_axis(metric), None), grid)


def _extremes(metric: PayoffMetric, table: list[Standing]) -> tuple[int, int]:
    seats = sorted(range(len(table)), key=lambda seat: -metric.sign * table[seat].mean.value)
    return seats[0], seats[-1]


def _best_and_worst(metric: PayoffMetric, table: list[Standing]) -> str:
    best, worst = _extremes(metric, table)
    return (
        f"{best} {mean_text(metric, table[best].mean)} and seat {worst} "
        f"{mean_text(metric, table[worst].mean, whole=False)}"
    )


def _tilt(metric: PayoffMetric, table: list[Standing], seat: int) -> str:
    size = metric.amount(abs(table[seat].edge.value))
    return f"seat {seat} is {table[seat].verdict} by {size}"


def _counts(players: list[int]) -> str:
    if len(players) > 3 and players == list(range(players[0], players[-1] + 1)):
        return f"{players[0]} to {players[-1]}"
    return listed([str(n) for n in players], 16).replace(" and ", " or ")


def _cut_off(found: Section, evidence: Evidence, table: list[Standing]) -> None:
    metric = evidence.metric
    rows = [[f"Seat {n}", mean_cell(metric, each.mean), NO_VERDICT] for n, each in enumerate(table)]
    title = "Too many games are cut off for a verdict on the seats"
    means = {f"Seat {n}": metric.scaled(each.mean) for n, each in enumerate(table)}
    chart = charts.dots(means, mean_axis(metric), None)
    found.show(title, chart, TextTable(["Seat", mean_title(metric), "Verdict"], rows))


def _furthest(table: list[Standing]) -> int:
    return max(range(len(table)), key=lambda seat: abs(table[seat].edge.value))


def _stake(metric: PayoffMetric, tally: Tally, table: list[Standing]) -> float:
    return abs(table[_furthest(table)].edge.value) / even_share(metric, tally)


def _over_even(standing: Standing) -> Estimate:
    """With the interval that the table shows."""
    even = standing.mean.value - standing.edge.value
    return Estimate(*(end - even for end in standing.mean))


def _two_answers(metric: PayoffMetric, table: list[Standing], seat: int) -> str:
    answer = metric.answer(table[seat].judged, table[seat].edge.value)
    return f"Beside an even one, seat {seat}'s {metric.noun} {answer}."


def _to_settle(standings: list[Standing]) -> str:
    needed = [each.judged.games_to_settle for each in standings if each.verdict == "undecided"]
    if not needed or not all(needed):
        return ""
    return (
        f"Some {max(filter(None, needed)):,} simulated games would settle it, four times in five."
    )


def _seat_claim(
    metric: PayoffMetric, players: int, seat: int, standing: Standing, where: str = ""
) -> Claim:
    def edge(trial: ChangedGame, family_size: int) -> Estimate:
        tally = trial.tally_for(players)
        if tally is None or tally.is_cut_off:
            return NO_DATA
        return metric.seat_standings(tally, family_size)[seat].edge

    return Claim.by(
        metric,
        f"Seat {seat} is {standing.verdict}{where}",
        "its score over the table's mean" if metric.scoring else "its share over even",
        edge,
        metric.beyond(standing.verdict == "favoured"),
        standing.edge.value,
    )


def _near_even(metric: PayoffMetric, text: str, margins: int) -> Claim:
    def tilt(trial: ChangedGame, family_size: int) -> Estimate:
        if trial.tally.is_cut_off:
            return NO_DATA
        table = metric.seat_standings(trial.tally, family_size * trial.match.game.players)
        edges = [standing.edge for standing in table]
        return Estimate(
            max(abs(edge.value) for edge in edges),
            max(max(edge.low, -edge.high, 0) for edge in edges),
            max(max(edge.high, -edge.low) for edge in edges),
        )

    bounds = -math.inf, margins * metric.absolute_margin
    return Claim.by(metric, text, "the furthest from even", tilt, bounds)
