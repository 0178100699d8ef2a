"""The policy `plan`: a list of cards to take, as a person could follow it."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gameworks.engine.game import Game
from gameworks.files.errors import InputError, unknown
from gameworks.kit.settings import Options, setting
from gameworks.policies.base import Policy, own_parameters, spelled
from gameworks.policies.steering.orders import Helm, Orders, Steered, Wish
from gameworks.policies.steering.signs import LEAD
from gameworks.policies.steering.steer import MAX_WISHES
from gameworks.policies.steering.takes import no_takes

WISH = re.compile(
    r"(?P<card>.+?)(?:\s*\*\s*(?P<most>[1-9]\d{0,3}))?"
    r"(?:\s+if\s+(?P<sign>[^<>]+?)\s*(?P<way>[<>])\s*(?P<bound>-?\d{1,9}))?",
    re.I,
)
EXAMPLE = "plan:take=province; gold; smithy*1; duchy if supply[province]<5; silver"
COUNTS = ("", "one", "two", "three", "four", "five", "six")


class Parameters(Options):
    take: str = setting(
        "", "Cards in order of preference, as in: gold; smithy*1; duchy if supply[province]<5"
    )
    rest: str = setting(
        "learned", "The policy that takes all other decisions. Its parameters can follow."
    )


class Plan(Steered):
    """Takes the first card on its list that it can, and no other if it can help it."""

    parameters = Parameters

    def __init__(
        self, game: Game, values: Mapping[str, Any], find: Callable[[Any], Policy]
    ) -> None:
        chosen, others = own_parameters("plan", Parameters, values)
        rest = chosen.rest + "".join(f",{key}={value}" for key, value in others.items())
        helm = Helm(game, find(rest if ":" in chosen.rest else rest.replace(",", ":", 1)))
        if not helm.takes.titles:
            raise InputError(no_takes(game.title))
        wishes = _read(chosen.take, helm)
        super().__init__(helm, Orders(wishes=wishes, only_wishes=True), spelled("plan", values))
        self._take = chosen.take

    @property
    def _recipe(self) -> str | None:
        """A bot is named by its copy, which a stored run keeps."""
        rest = self._helm.base._recipe
        return (
            spelled("plan", {"take": self._take, "rest": rest}) if isinstance(rest, str) else None
        )


def as_policy(wishes: Sequence[Wish], helm: Helm) -> Policy:
    """Its name is what to type for it."""
    rest = {} if helm.base.name == "learned" else {"rest": helm.base.name}
    plan = Plan(helm.game, {"take": typed_list(wishes)}, lambda _: helm.base)
    plan.name = spelled("plan", {"take": typed_list(wishes), **rest})
    return plan


def typed_list(wishes: Sequence[Wish]) -> str:
    def typed(wish: Wish) -> str:
        condition = f" if {wish.sign}{'<' if wish.below else '>'}{wish.bound}"
        return wish.card + f"*{wish.most}" * bool(wish.most) + condition * bool(wish.sign)

    return "; ".join(map(typed, wishes))


def in_words(wishes: Sequence[Wish], helm: Helm) -> str:
    """Province; Gold; one Smithy; Duchy if the supply of Province is at most 4; Silver"""

    def said(wish: Wish) -> str:
        count = COUNTS[wish.most] if wish.most < len(COUNTS) else str(wish.most)
        words = f"{'up to ' * (wish.most > 1)}{count} {helm.takes.titles[wish.card]}".lstrip()
        if not wish.sign:
            return words
        limit = f"at most {wish.bound - 1}" if wish.below else f"at least {wish.bound + 1}"
        return f"{words} if {_sign_in_words(wish.sign, helm)} is {limit}"

    return "; ".join(map(said, wishes)) or "no card"


def _sign_in_words(name: str, helm: Helm) -> str:
    sign = helm.signs[name]
    if name == LEAD:
        return "your lead"
    if sign.card:
        field = name.partition("[")[0].replace("_", " ")
        title = helm.takes.titles.get(sign.card, sign.card.replace("_", " "))
        return f"{'your' if sign.is_own else 'the'} count of {title} in “{field}”"
    return f"{'your ' * sign.is_own}“{name.replace('_', ' ').replace('.', ' ')}”"


def _read(text: str, helm: Helm) -> tuple[Wish, ...]:
    entries = [entry.strip() for entry in text.split(";") if entry.strip()]
    if len(entries) > MAX_WISHES:
        raise InputError(f"Policy plan has {len(entries)} entries; the limit is {MAX_WISHES}.")
    wishes = []
    for entry in entries:
        found = WISH.fullmatch(entry)
        if not found or re.search(r"[<>*,]|\sif\s", found["card"], re.I):
            raise InputError(f"Policy plan cannot read {entry!r}. Write it as in: {EXAMPLE}")
        sign = "".join((found["sign"] or "").lower().split())
        if sign and sign not in helm.signs:
            raise InputError(f"Policy plan: {unknown('number to go by', sign, helm.signs)}")
        most, bound = int(found["most"] or 0), int(found["bound"] or 0)
        wishes.append(Wish(helm.takes.label(found["card"]), most, sign, found["way"] == "<", bound))
    return tuple(wishes)
