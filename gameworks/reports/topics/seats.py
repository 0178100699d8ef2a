"""Is any seat favoured, at any number of players?"""

from gameworks.analysis.shared.result import listed, margin_text, points
from gameworks.kit.state import TIE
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
    count,
    estimate_text,
)
from gameworks.reports.evidence import Evidence
from gameworks.reports.robustness import ChangedGame, Claim
from gameworks.stats import intervals
from gameworks.stats.fairness import MARGIN, Standing, seat_spread, seat_standings
from gameworks.stats.intervals import Estimate
from gameworks.stats.tally import Tally

UNEVEN = ("favoured", "handicapped")
NEAR = margin_text(MARGIN)


def section(evidence: Evidence) -> Section:
    found, players = Section("seats", "Seats"), evidence.game.players
    # One family of verdicts, so that a fair game is seldom called unfair at any table size.
    among = sum(evidence.tallies)
    tables = {n: seat_standings(tally, among=among) for n, tally in evidence.tallies.items()}
    for n, table in tables.items():
        for seat, standing in enumerate(table):
            found.record(n, f"seat {seat}", {"win_share": standing.share})
        found.record(n, "", {"seat_spread": seat_spread(evidence.tallies[n])})
    rivals = {n: table for n, table in tables.items() if is_contest(evidence.tallies[n])}
    if players not in rivals:
        _as_one(found, evidence)
    elif not evidence.provenance.alike:
        _unlike(found, evidence, tables[players])
        return found
    else:
        found.intro = (
            f"A seat is fair if its share of the wins is surely within {NEAR} of even, and "
            "favoured or handicapped if it is surely beyond that. Tied seats share a win."
        )
        _own_table(found, evidence, tables[players])
    if rivals.keys() - {players}:
        _other_tables(found, evidence, rivals)
    return found


def is_contest(tally: Tally) -> bool:
    """Whether seats were seen to play against one another."""
    everybody = (1 << tally.columns.players) - 1
    return any(ended == TIE or winners not in (0, everybody) for ended, winners in tally.endings)


def verdict_on_table(table: list[Standing]) -> str:
    verdicts = {standing.verdict for standing in table}
    return "uneven" if verdicts & {*UNEVEN} else "fair" if verdicts == {"fair"} else "undecided"


def _own_table(found: Section, evidence: Evidence, table: list[Standing]) -> None:
    players, tally = len(table), evidence.tally
    best, worst = _extremes(table)
    even = sum(standing.share.value for standing in table) / players
    shares = (
        f"Seat {best} wins {estimate_text(table[best].share)} of games and seat {worst} "
        f"{estimate_text(table[worst].share)}; an even share is {even:.1%}."
    )
    verdict = verdict_on_table(table)
    if verdict == "uneven":
        seats = [seat for seat in (best, worst) if table[seat].verdict in UNEVEN]
        seats = seats or [n for n, standing in enumerate(table) if standing.verdict in UNEVEN][:1]
        claims = [_seat_claim(seat, table[seat].verdict) for seat in seats]
        headline = f"With {players} players, {listed([_tilt(table, seat) for seat in seats])}."
        weight = 400 * seat_spread(tally).value
        finding = Finding(PROBLEM, weight, headline, shares, claims, (players, "seat_spread"))
    elif verdict == "fair":
        claim = Claim(
            "The seats are fair", "the furthest from even, in points", _tilt_of, high=MARGIN
        )
        finding = Finding(
            SOUND, 90, f"With {players} players, the seats are fair.", shares, [claim]
        )
    else:
        headline = f"With {players} players, it is undecided whether the seats are fair."
        finding = Finding(OPEN, 90, headline, shares, advice=_to_settle(table))
    found.find(finding)
    rows = [[f"Seat {n}", cell(each.share), each.verdict] for n, each in enumerate(table)]
    chart = charts.dots(
        {f"Seat {n}": points(each.share) for n, each in enumerate(table)},
        "Share of the wins (%)",
        100 * even,
        100 * MARGIN,
    )
    note = f"The line is the even share, and the band lies within {NEAR} of it."
    found.show(finding.headline, chart, Grid(["Seat", "Wins", "Verdict"], rows), note)


def _other_tables(found: Section, evidence: Evidence, tables: dict[int, list[Standing]]) -> None:
    own = evidence.game.players
    verdicts = {n: verdict_on_table(table) for n, table in tables.items()}
    spreads = {n: seat_spread(evidence.tallies[n]) for n in tables}
    others = {
        word: [n for n in tables if n != own and verdicts[n] == word]
        for word in ("uneven", "fair", "undecided")
    }
    if others["uneven"]:
        n = max(others["uneven"], key=lambda n: spreads[n].value)
        best, worst = _extremes(tables[n])
        finding = Finding(
            PROBLEM,
            0 if verdicts.get(own) == "uneven" else 200 * spreads[n].value,
            f"With {_counts(others['uneven'])} players, the seats are uneven.",
            f"{f'The gap is widest with {n} players: seat' if others['uneven'][1:] else 'Seat'} "
            f"{best} wins {estimate_text(tables[n][best].share)} of games and seat {worst} "
            f"{estimate_text(tables[n][worst].share)}.",
            flaw=None if verdicts.get(own) == "uneven" else (n, "seat_spread"),
        )
    else:
        word = "undecided" if others["undecided"] else "fair"
        widest = max((n for n in tables if n != own), key=lambda n: spreads[n].value)
        some_of_each = others["undecided"] and others["fair"]
        fair = f"They are fair with {_counts(others['fair'])}. " if some_of_each else ""
        finding = Finding(
            SOUND if word == "fair" else OPEN,
            80,
            f"With {_counts(others[word])} players, "
            + ("the seats are fair." if word == "fair" else "the seats' fairness is undecided."),
            f"{fair}The best seat is furthest ahead of the worst with {widest} "
            f"players: by {estimate_text(points(spreads[widest]), '.1f', 'points')}.",
            advice=_to_settle([each for n in others["undecided"] for each in tables[n]]),
        )
    found.find(finding)

    edges = {
        n: [(points(each.edge), each.verdict) for each in table] for n, table in tables.items()
    }
    rows = [
        [
            str(n),
            *(f"seat {seat}" for seat in _extremes(table)),
            cell(points(spreads[n]), ".1f"),
            verdicts[n],
        ]
        for n, table in tables.items()
    ]
    grid = Grid(["Players", "Best", "Worst", "Gap in points", "Verdict"], rows)
    note = "These bars are widened to hold all at once. The band marks what counts as fair."
    found.show(finding.headline, charts.seats(edges, 100 * MARGIN), grid, note)
    rows = [
        [str(n), str(seat), cell(each.share), each.verdict]
        for n, table in tables.items()
        for seat, each in enumerate(table)
    ]
    found.appendices["Every seat's share"] = Grid(["Players", "Seat", "Wins", "Verdict"], rows)


def _as_one(found: Section, evidence: Evidence) -> None:
    """A game for one, a co-operative game, or one that nobody was seen to win."""
    rates = {n: intervals.proportion(t.count("win"), t.games) for n, t in evidence.tallies.items()}
    players, tally = evidence.game.players, evidence.tally
    rate = rates[players]
    if not rate.value:
        detail = f"Not one of {count(tally.games, 'game')} was won."
        tone = PROBLEM if tally.count("loss") and rate.high < MARGIN else OPEN
        finding = Finding(tone, 90, "Nobody wins, so the seats cannot be judged.", detail)
    else:
        who = "The one player wins" if players == 1 else "The table wins"
        why = "" if players == 1 else " All win or lose together, so no seat is favoured."
        finding = Finding(
            FACT, 90, f"{who} {rate.value:.0%} of games.", f"That is {estimate_text(rate)}.{why}"
        )
    found.find(finding)
    rates = {n: rate for n, rate in rates.items() if not is_contest(evidence.tallies[n])}
    chart = charts.dots(
        {count(n, "player"): points(r) for n, r in rates.items()}, "Games won (%)", None
    )
    grid = Grid(["Players", "Games won"], [[str(n), cell(rate)] for n, rate in rates.items()])
    found.show(finding.headline, chart if rate.value else None, grid)


def _unlike(found: Section, evidence: Evidence, table: list[Standing]) -> None:
    names, (best, _) = evidence.provenance.policies, _extremes(table)
    headline = f"Seat {best}, played by {names[best]}, wins most often."
    detail = (
        f"It wins {estimate_text(table[best].share)} of games. The seats have unlike policies, "
        "so they get no verdict: for that, give one policy to all."
    )
    found.find(Finding(FACT, 90, headline, detail))
    shares = {f"Seat {n}: {names[n]}": each.share for n, each in enumerate(table)}
    chart = charts.dots({k: points(v) for k, v in shares.items()}, "Share of the wins (%)", None)
    found.show(headline, chart, Grid(["Seat", "Wins"], [[k, cell(v)] for k, v in shares.items()]))


def _extremes(table: list[Standing]) -> tuple[int, int]:
    best, *_, worst = sorted(range(len(table)), key=lambda seat: -table[seat].share.value)
    return best, worst


def _tilt(table: list[Standing], seat: int) -> str:
    size = 100 * abs(table[seat].edge.value)
    return f"seat {seat} is {table[seat].verdict} by {size:.1f} points"


def _counts(players: list[int]) -> str:
    if len(players) > 3 and players == list(range(players[0], players[-1] + 1)):
        return f"{players[0]} to {players[-1]}"
    return listed([str(n) for n in players], 16).replace(" and ", " or ")


def _to_settle(standings: list[Standing]) -> str:
    needed = max((standing.games_to_settle or 0 for standing in standings), default=0)
    advice = f"If the estimates hold, some {needed:,} simulated games would settle it."
    return advice if needed else ""


def _seat_claim(seat: int, verdict: str) -> Claim:
    def edge(trial: ChangedGame, among: int) -> Estimate:
        return seat_standings(trial.tally, among=among)[seat].edge

    text, figure = f"Seat {seat} is {verdict}", "its share over even, in points"
    if verdict == "favoured":
        return Claim(text, figure, edge, low=MARGIN)
    return Claim(text, figure, edge, high=-MARGIN)


def _tilt_of(trial: ChangedGame, among: int) -> Estimate:
    """How far the furthest seat is from the even share."""
    table = seat_standings(trial.tally, among=among * trial.match.game.players)
    edges = [standing.edge for standing in table]
    return Estimate(
        max(abs(edge.value) for edge in edges),
        max(max(edge.low, -edge.high, 0) for edge in edges),
        max(max(edge.high, -edge.low) for edge in edges),
    )
