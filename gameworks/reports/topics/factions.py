"""Does it matter what a seat is or was dealt, or who plays it?"""

from gameworks.analysis.balancing.faults import FactionFault, MixedTableFault
from gameworks.analysis.factions.grouping import factions_of, label_of, titles_of
from gameworks.analysis.findings.figures import YES
from gameworks.analysis.findings.finding import Finding
from gameworks.analysis.findings.groups import Groups
from gameworks.analysis.findings.names import member_names
from gameworks.engine.game import rules_of
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.reports.content import Section, measure_name
from gameworks.reports.evidence import Evidence, Grouped
from gameworks.reports.robustness import BOTS, ChangedGame, Claim
from gameworks.runs.provenance import assumed_among
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import NO_VERDICT

NO_CHANCE = 0.25
"""A player with less than this part of an even share has little reason to sit down."""


def section(evidence: Evidence) -> Section:
    found = Section("factions", "Factions, and the luck of the deal")
    found.intro = "All seats are played equally well here, so this shows only what the rules give."
    for trait, each in evidence.traits.items():
        has_results = each.tally.ever_won or each.by_trait.of_scores
        if has_results and each.by_trait.values[1:] and not evidence.provenance.no_verdict_reason:
            _trait(found, evidence, trait, each)
    return found


def _trait(found: Section, evidence: Evidence, trait: str, played: Grouped) -> None:
    game, metric, values = evidence.game, evidence.metric, played.by_trait.values
    groups = Groups.of_trait(metric, played.tally, played.by_trait, titles_of(game, trait, values))
    for value, each in zip(values, groups.standings.values(), strict=True):
        name = f"{trait} {label_of(game, trait, value)}"
        found.record(game.players, name, {measure_name(metric): each.mean})
    title = f"Results by {groups.noun}"
    # A trait with names is the designer's to balance. A bare number is luck, such as a hand.
    if groups.verdict != NO_VERDICT and trait in factions_of(game):
        entry = found.add(groups.finding("factions"))
        title = entry.finding.headline
        if entry.is_problem:
            entry.fault = fault = FactionFault(groups, entry.finding, trait)
            entry.match = played.match
            entry.claims = [
                Claim.on_a_group(groups, lambda t: fault.groups_in(t.match, t.games, t.pool))
            ]
    elif groups.is_uneven:
        title = found.add(Finding("luck_matters", groups.facts)).finding.headline
    whose = "a player" if played.tally.is_contest else "somebody at the table"
    found.compare_groups(title, groups, f"Each figure counts the games in which {whose} had it.")


def mixed_tables(evidence: Evidence) -> Section:
    found = Section("players", "Players who differ in skill")
    for title, (match, tally) in evidence.lineups.items():
        _mixed_table(found, evidence, title, match, tally)
    return found


def _mixed_table(
    found: Section, evidence: Evidence, title: str, match: Match, tally: Tally
) -> None:
    metric, names = evidence.metric, [policy.name for policy in match.policies]
    members = member_names(match.game, names)
    groups = Groups.of_players(metric, tally, members)
    for name, each in dict(zip(names, groups.standings.values(), strict=True)).items():
        found.record(len(names), f"{title}: {name}", {measure_name(metric): each.mean})
    if not groups.edges:
        return
    facts = groups.facts | {"table": title[:1].lower() + title[1:]}
    facts["assumed"] = bool(assumed_among(match.policies)) and YES
    worst = groups.standings[next(reversed(groups.edges))]
    is_hopeless = not metric.scoring and worst.mean.high < NO_CHANCE * groups.even
    kind, stake = (
        ("no_chance", 1 - worst.mean.value / groups.even) if is_hopeless else ("mixed_table", 0)
    )
    entry = found.add(Finding(kind, facts, stake, title))
    if is_hopeless:
        entry.fault = fault = MixedTableFault(groups, entry.finding)
        entry.match = match

        def groups_in(trial: ChangedGame) -> Groups | None:
            table = _in_a_changed_game(match, trial)
            return fault.groups_in(table, trial.games, trial.pool) if table else None

        entry.claims = [Claim.on_a_group(groups, groups_in, next(reversed(groups.edges)))]
    found.compare_groups(entry.finding.headline, groups, "The players moved round all the seats.")


def _in_a_changed_game(table: Match, trial: ChangedGame) -> Match | None:
    """The table names its own bots. The strongest player can only take their free choices."""
    lineup, bot = list(table.policies), trial.match.policies[0]
    if trial.change.kind == BOTS:
        if not (isinstance(bot, NetworkPolicy) and rules_of(table.game).free_choices):
            return None
        lineup = [NetworkPolicy(bot.name, bot._weights, each) for each in lineup]  # type: ignore[arg-type]
    try:
        game = trial.match.game.with_settings({"players": len(lineup)})
    except InputError:
        return None
    return Match(game, lineup, table.seed, options=trial.options)
