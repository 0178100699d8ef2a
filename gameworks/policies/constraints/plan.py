"""The policy `plan`: a list of cards to take, as a person could follow it."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gameworks.engine.game import Game
from gameworks.files.errors import InputError, unknown
from gameworks.kit.settings import Options, setting
from gameworks.policies.base import Policy, own_parameters, policy_spec
from gameworks.policies.constraints.card_taking import no_card_taking_message
from gameworks.policies.constraints.features import LEAD
from gameworks.policies.constraints.kernel import MAX_PRIORITY_RULES
from gameworks.policies.constraints.policy import (
    CardConstraints,
    ConstrainedPolicy,
    ConstraintCompiler,
    PriorityRule,
)

PRIORITY_RULE = re.compile(
    r"(?P<card>.+?)(?:\s*\*\s*(?P<copies>[1-9]\d{0,3}))?"
    r"(?:\s+if\s+(?P<feature>[^<>]+?)\s*(?P<comparison>[<>])\s*(?P<bound>-?\d{1,9}))?",
    re.I,
)
EXAMPLE = "plan:take=province; gold; smithy*1; duchy if supply[province]<5; silver"
COUNTS = ("", "one", "two", "three", "four", "five", "six")


class PlanParameters(Options):
    take: str = setting(
        "", "Cards in order of preference, as in: gold; smithy*1; duchy if supply[province]<5"
    )
    rest: str = setting(
        "learned", "The policy that takes all other decisions. Its parameters can follow."
    )


class PlanPolicy(ConstrainedPolicy):
    """Takes the first card on its list that is on offer, and avoids all other cards."""

    parameters = PlanParameters

    def __init__(
        self, game: Game, values: Mapping[str, Any], find: Callable[[Any], Policy]
    ) -> None:
        chosen, others = own_parameters("plan", PlanParameters, values)
        rest = chosen.rest + "".join(f",{key}={value}" for key, value in others.items())
        constrainer = ConstraintCompiler(
            game, find(rest if ":" in chosen.rest else rest.replace(",", ":", 1))
        )
        if not constrainer.takes.titles:
            raise InputError(no_card_taking_message(game.title))
        priority_rules = _parse_rules(chosen.take, constrainer)
        super().__init__(
            constrainer,
            CardConstraints(priority_rules=priority_rules, only_listed=True),
            policy_spec("plan", values),
        )
        self._take = chosen.take

    @property
    def _recipe(self) -> str | None:
        """Names a trained bot by the copy that a stored run keeps."""
        rest = self._constrainer.base._recipe
        return (
            policy_spec("plan", {"take": self._take, "rest": rest})
            if isinstance(rest, str)
            else None
        )


def as_policy(priority_rules: Sequence[PriorityRule], constrainer: ConstraintCompiler) -> Policy:
    """A `plan` policy with these rules. Its name is what a user would type for it."""
    rest = {} if constrainer.base.name == "learned" else {"rest": constrainer.base.name}
    plan = PlanPolicy(
        constrainer.game, {"take": rules_as_spec(priority_rules)}, lambda _: constrainer.base
    )
    plan.name = policy_spec("plan", {"take": rules_as_spec(priority_rules), **rest})
    return plan


def rules_as_spec(priority_rules: Sequence[PriorityRule]) -> str:
    def as_spec(rule: PriorityRule) -> str:
        text = rule.card
        if rule.max_copies:
            text += f"*{rule.max_copies}"
        if rule.feature:
            text += f" if {rule.feature}{'<' if rule.below else '>'}{rule.bound}"
        return text

    return "; ".join(map(as_spec, priority_rules))


def rules_in_words(priority_rules: Sequence[PriorityRule], constrainer: ConstraintCompiler) -> str:
    """Province; Gold; one Smithy; Duchy if the supply of Province is at most 4; Silver"""

    def in_words(rule: PriorityRule) -> str:
        count = COUNTS[rule.max_copies] if rule.max_copies < len(COUNTS) else str(rule.max_copies)
        count = f"up to {count}" if rule.max_copies > 1 else count
        words = f"{count} {constrainer.takes.titles[rule.card]}".lstrip()
        if not rule.feature:
            return words
        limit = f"at most {rule.bound - 1}" if rule.below else f"at least {rule.bound + 1}"
        return f"{words} if {_feature_in_words(rule.feature, constrainer)} is {limit}"

    return "; ".join(map(in_words, priority_rules)) or "no card"


def _feature_in_words(name: str, constrainer: ConstraintCompiler) -> str:
    feature = constrainer.features[name]
    if name == LEAD:
        return "your lead"
    if feature.card:
        field = name.partition("[")[0].replace("_", " ")
        title = constrainer.takes.titles.get(feature.card, feature.card.replace("_", " "))
        return f"{'your' if feature.is_own else 'the'} count of {title} in “{field}”"
    quoted = f"“{name.replace('_', ' ').replace('.', ' ')}”"
    return f"your {quoted}" if feature.is_own else quoted


def _parse_rules(text: str, constrainer: ConstraintCompiler) -> tuple[PriorityRule, ...]:
    entries = [entry.strip() for entry in text.split(";") if entry.strip()]
    if len(entries) > MAX_PRIORITY_RULES:
        raise InputError(
            f"Policy plan has {len(entries)} entries; the limit is {MAX_PRIORITY_RULES}."
        )
    priority_rules = []
    for entry in entries:
        match = PRIORITY_RULE.fullmatch(entry)
        if not match or re.search(r"[<>*,]|\sif\s", match["card"], re.I):
            raise InputError(f"Policy plan cannot read {entry!r}. Write it as in: {EXAMPLE}")
        feature = "".join((match["feature"] or "").lower().split())
        if feature and feature not in constrainer.features:
            raise InputError(
                f"Policy plan: {unknown('number to go by', feature, constrainer.features)}"
            )
        max_copies, bound = int(match["copies"] or 0), int(match["bound"] or 0)
        priority_rules.append(
            PriorityRule(
                constrainer.takes.label(match["card"]),
                max_copies,
                feature,
                match["comparison"] == "<",
                bound,
            )
        )
    return tuple(priority_rules)
