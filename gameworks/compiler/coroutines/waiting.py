"""What must happen to the secrets in a suspended call when hidden cards are dealt again.

A question's subjects are its about=, card= and number=. For the seat that is asked, the new deal
must fit them. For any other seat, the secret locals and subjects are computed again from the new
deal.
"""

import ast
from dataclasses import dataclass, field

from gameworks.compiler.coroutines.asked_seats import steady_parameters
from gameworks.compiler.coroutines.origins import Origin, tree
from gameworks.compiler.coroutines.routine import STATE, AwaitChoose, Routine, SuspendPoint
from gameworks.compiler.coroutines.taint_analysis import TaintAnalysis
from gameworks.compiler.coroutines.taints import CONDITION, QUESTION, Taint


@dataclass
class Plan:
    """What a redeal does at one pause. Its origins use only the locals that the frame stores."""

    shown: dict[str, Origin] = field(default_factory=dict)
    """Subjects that are cards, which the seat that is asked gets to know."""
    matched: dict[str, Origin] = field(default_factory=dict)
    """Its other subjects, which must come out the same."""
    renewed: dict[str, Origin] = field(default_factory=dict)
    conditions: list[Origin] = field(default_factory=list)
    """The conditions that led to this pause, which the other seats can therefore infer."""
    problem_for_asked: str = ""
    problem_for_others: str = ""


def cards_shown(analysis: TaintAnalysis, node: AwaitChoose) -> dict[str, Origin]:
    """The subjects that are hidden cards, where it is known which card."""
    return {
        name: origin
        for name, secret in _revealing_subjects(analysis, node).items()
        if (origin := secret.origin) and origin.pile
        if _is_hand(analysis, origin.pile) or (origin.place and not origin.is_roll)
    }


def _is_hand(analysis: TaintAnalysis, pile: str) -> bool:
    node = tree(pile)
    return isinstance(node, ast.Subscript) and bool(analysis.secrets.get(node.value.attr))  # type: ignore[attr-defined]


def _revealing_subjects(analysis: TaintAnalysis, node: SuspendPoint) -> dict[str, Taint]:
    """The subjects that tell the seat which is asked something that it could not see."""
    return {
        name: secret
        for name, secret in analysis.waiting.get(node, {}).items()
        if name.startswith(QUESTION)
        and not secret.spoken
        and secret.known_to not in analysis.seats[node]
    }


def plan_for(analysis: TaintAnalysis, routine: Routine, node: SuspendPoint) -> Plan:
    plan, seats = Plan(), analysis.seats.get(node)
    if not seats:  # nothing in this call asks
        return plan
    stored = node.live | node.offered | steady_parameters(routine)
    in_state = dict.fromkeys(seats, f"{STATE}.seat")
    if (
        isinstance(node, AwaitChoose)
        and node.about
        and QUESTION + "about" not in analysis.waiting[node]
    ):
        in_state.setdefault(ast.unparse(node.about), f"{STATE}.question.about")

    def in_frame(secret: Taint) -> Origin | None:
        lost = secret.origin.locals(routine.resolve) - stored if secret.origin else set()
        origin = secret.origin and secret.origin.rewritten(
            lambda part: in_state.get(part.id) if getattr(part, "id", "") in lost else None  # type: ignore[attr-defined]
        )
        return origin if origin and origin.locals(routine.resolve) <= stored else None

    cards = cards_shown(analysis, node) if isinstance(node, AwaitChoose) else {}
    for name, secret in _revealing_subjects(analysis, node).items():
        origin = in_frame(secret)
        if name in cards:
            plan.shown |= {name: origin} if origin else {}
        elif origin and not (origin.is_roll or origin.is_pick):
            plan.matched[name] = origin
        elif (secret.from_cards or not secret.fresh) and secret.revealed_to not in seats:
            plan.problem_for_asked = _advice_for_asked(name, secret)
    if routine.sealed:  # a redeal for another seat drops this call, and all pick again
        return plan
    for name, secret in analysis.waiting[node].items():
        origin = in_frame(secret)
        if name.startswith(CONDITION):
            plan.conditions += [origin] if origin else []
        elif origin and not secret.spoken:
            plan.renewed[name] = origin
        elif not secret.spoken:
            plan.problem_for_others = _advice_for_others(name, secret)
    return plan


def _advice_for_asked(name: str, secret: Taint) -> str:
    subject = name.removeprefix(QUESTION)
    return (
        f"The {subject}= of this question comes from {secret.source}, and a new deal cannot be "
        f"made to fit it. Work it out in the call, as in {subject}=state.deck[-1], with any other "
        "seat that it concerns as about=. Or show the card on the line before, with "
        "kit.reveal(pile, to=seat, card=...) or top=. If every seat knows it, wrap it in "
        "kit.public(...)."
    )


def _advice_for_others(name: str, secret: Taint) -> str:
    what = f"The local `{name}`"
    if name.startswith(QUESTION):
        what = f"The {name.removeprefix(QUESTION)}= of this question"
    elif name.endswith("_"):
        what = "A value that is kept here"
    return (
        f"{what} comes from {secret.source}, and cannot be worked out again from a new deal. "
        "Keep it in a pile, and read it from there where it is needed. If every seat knows it, "
        "wrap it in kit.public(...)."
    )
