"""How do people play it, beside the bot?"""

from collections import Counter

from gameworks.analysis.findings.figures import Count, Share
from gameworks.analysis.findings.finding import finding
from gameworks.analysis.findings.names import in_words
from gameworks.analysis.playtests.choices import OptionRate
from gameworks.analysis.playtests.people import People
from gameworks.engine.game import rules_of
from gameworks.output.display import TextTable
from gameworks.reports.content import Scale, Section, cell
from gameworks.reports.evidence import Evidence

MOST_OPTIONS = 10


def section(evidence: Evidence) -> Section:
    found, people = Section("playtests", "People beside the bot"), evidence.people
    if people is None:
        return found
    found.intro = (
        f"People played {Count(people.games, 'game')}, and finished {people.finished:,}. To open "
        "a moment as a position, type: gameworks replay FILE --pick N, or --note N."
    )
    for reason, games in Counter(people.not_compared.values()).items():
        found.intro += f" Only the times and notes count in {Count(games, 'game')}: {reason}."
    _times(found, people, evidence)
    _options(found, people, evidence.game.players)
    _costliest(found, people, evidence)
    _flagged(found, people)
    return found


def _times(found: Section, people: People, evidence: Evidence) -> None:
    times = people.times
    if not times.decisions:
        return
    figures = {"seconds_per_turn": times.seconds_per_turn, "minutes": times.minutes_per_game}
    found.record(evidence.game.players, "", figures)
    seconds = Count(times.seconds_per_turn.value, "second", 1)
    rows = [
        ["Seconds for a turn, if every seat is a person", cell(times.seconds_per_turn, ",.1f")],
        ["Minutes for a game, as it was played", cell(times.minutes_per_game, ",.1f")],
    ]
    note = "The screen shuffles and counts, so a game with real pieces takes longer."
    if rules_of(evidence.game).free_choices:
        note = "Only the free choices were timed, so a real turn takes longer."
    found.show(f"People take {seconds} for a turn", None, TextTable(["Time", "Mean"], rows), note)
    rows = [
        [in_words(d.decision), f"{d.answers:,}", f"{d.median_seconds:.1f}", f"{d.p90_seconds:.1f}"]
        for d in times.decisions
    ]
    grid = TextTable(["Decision", "Answers", "Median seconds", "9 in 10 within"], rows)
    found.show(f"They think longest about: {in_words(times.decisions[0].decision)}", None, grid)
    rows = [
        [h.file, str(h.pick), h.name, in_words(h.decision), str(h.options), f"{h.seconds:.0f}"]
        for h in times.hesitations
    ]
    header = ["Game", "Pick", "Who", "Decision", "Options", "Seconds"]
    found.show("The longest hesitations", None, TextTable(header, rows))


def _options(found: Section, people: People, players: int) -> None:
    if not people.options:
        return
    title = "No option is surely taken more or less often by people than by the bot"
    for rate in people.options:
        found.record(players, _option_name(rate), {"people_minus_bot": rate.difference})
    if sure := [rate for rate in people.options if rate.is_sure]:
        first = sure[0]
        told = finding(
            "people_differ",
            name=_option_name(first),
            direction="more" if first.difference.value > 0 else "less",
            people=Share(first.people),
            bot=Share(first.bot),
        )
        title = found.add(told).finding.headline
    rows = [
        [
            _option_name(rate),
            *(f"{rate.offered:,}", f"{rate.people:.0%}", f"{rate.bot:.0%}"),
            cell(rate.difference, "+.0%"),
        ]
        for rate in people.options[:MOST_OPTIONS]
    ]
    note = f"At the {people.compared:,} decisions that people took without a hint."
    header = ["Option", "On offer", "People", "Bot", "Difference"]
    found.show(title, None, TextTable(header, rows), note)


def _option_name(rate: OptionRate) -> str:
    action, decision = in_words(rate.action), in_words(rate.decision)
    return action if action == decision else f"{action} ({decision})"


def _costliest(found: Section, people: People, evidence: Evidence) -> None:
    scale = Scale.of_gains(evidence.metric, "lost")
    rows = [
        [
            *(move.file, str(move.pick), move.name, in_words(move.decision)),
            *(in_words(move.action), in_words(move.bots_action), scale.cell(move.cost)),
        ]
        for move in people.costliest
    ]
    if rows:
        header = ["Game", "Pick", "Who", "Decision", "Took", "Bot", scale.title]
        note = "From what the player knew, if bots play on."
        found.show("Their costliest moves", None, TextTable(header, rows), note)


def _flagged(found: Section, people: People) -> None:
    rows = [
        [each.file, str(each.note), each.name, f"“{each.text}”", " ".join(each.story)]
        for each in people.flagged
    ]
    if rows:
        games = Count(len({each.file for each in people.flagged}), "game")
        told = finding("people_flagged", moments=Count(len(rows), "moment"), games=games)
        title = found.add(told).finding.headline
        found.show(title, None, TextTable(["Game", "Note", "Who", "Text", "Just before"], rows))
