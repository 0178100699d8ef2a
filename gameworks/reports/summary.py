"""The report's first screen: who played, what to change, what is fine, and what is not known."""

from dataclasses import dataclass

from gameworks.analysis.findings.figures import YES, Count
from gameworks.analysis.findings.finding import OPEN, say
from gameworks.engine.narration import capitalise
from gameworks.reports.advice import MOST_SOUGHT, Advice
from gameworks.reports.content import Entry
from gameworks.reports.evidence import Evidence
from gameworks.reports.method import Method
from gameworks.reports.topics.robustness import Matrix

FEW_GAMES = 10_000
DIFFICULTY = "a game that is always won or always lost"
SOUGHT = {
    "seats": "an unfair turn order",
    "factions": "an unfair faction",
    "choices": "options that are too strong or too weak",
    "length": "too many ties; games that do not end",
    "tactic": "a simple tactic that wins",
    "course": "games that are settled early",
}


@dataclass(frozen=True)
class Summary:
    introduction: str
    problems: list[tuple[Entry, Advice | None]]
    conclusion: str
    """That nothing needs changing, or how many more problems there are."""
    notes: dict[str, str]
    """Such as what is fine, by its heading."""

    @classmethod
    def of(
        cls,
        evidence: Evidence,
        method: Method,
        entries: list[Entry],
        advice: list[Advice],
        matrix: Matrix,
    ) -> "Summary":
        problems = [each for each in entries if each.is_problem]
        by_reason = {each.reason: each for each in advice}
        shown = [
            (each, by_reason.get(each.finding.headline))
            for place, each in enumerate(problems)
            if place < MOST_SOUGHT or each.finding.headline in by_reason
        ]
        conclusion = ""
        if more := len(problems) - len(shown):
            conclusion = say("more_problems", problems=Count(more, "more problem"))
        elif not problems:
            sure = [each for each in entries if each.finding.tone != OPEN]
            settled = {name for each in sure for name in (each.topic, each.finding.subject)}
            sought = [words for topic, words in SOUGHT.items() if topic in settled]
            if evidence.judge and not any(e.can_be_fault for e in evidence.judge.judged.values()):
                sought = [words for words in sought if words != SOUGHT["choices"]]
            if not evidence.tally.is_contest:
                sought = [DIFFICULTY if each == SOUGHT["seats"] else each for each in sought]
            is_rough = evidence.sizes.seat_games < FEW_GAMES
            kind = "nothing_found_yet" if evidence.stopped else "nothing_to_change"
            conclusion = say(kind, sought="; ".join(sought), few_games=is_rough and YES)

        def summaries(is_open: bool) -> list[str]:
            own = (e.finding for e in entries if (e.finding.tone == OPEN) == is_open)
            return list(filter(None, (each.say("summary") for each in own)))

        lists = {
            "Fine": summaries(False),
            "Not settled": summaries(True),
            "Not checked": list(evidence.left_out),
        }
        notes = {
            title: f"{capitalise('; '.join(parts))}." for title, parts in lists.items() if parts
        }
        if guessed := _guesses(method, matrix):
            notes["We guessed"] = guessed
        introduction = evidence.players.introduction(evidence.tally.games).text
        return cls(f"{introduction} {evidence.stopped}".strip(), shown, conclusion, notes)


def _guesses(method: Method, matrix: Matrix) -> str:
    kinds = [kind for kind, _, _ in method.grounds]
    rulings, assumptions = kinds.count("Ruling"), kinds.count("Assumption")
    if not (rulings or assumptions):
        return ""
    text = say(
        "guesses" if rulings else "assumptions",
        rulings=Count(rulings, "point"),
        assumptions=Count(assumptions, "assumption") if assumptions else None,
    )
    return f"{text} {say('guess_matters', names='; '.join(matrix.guesses_that_matter))}".strip()
