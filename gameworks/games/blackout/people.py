"""What the error model knows of a person: parameters, profiles, and files of real people."""

import unicodedata
from collections.abc import Collection
from functools import lru_cache
from typing import Any, Literal

from pydantic import model_validator

from gameworks.games.blackout.names import TICK_MS, TICKS
from gameworks.games.blackout.prior import PersonUncertainty
from gameworks.kit import InputError, Options, read_text, read_toml, setting, unknown

FORMAT_VERSION = 2
MAX_BYTES, MAX_STEP, MIN_DRAWS = 30_000_000, 100, 10
PROFILES = ("child", "teen", "adult", "senior")
BY_PROFILE: dict[str, tuple[float, ...]] = {
    "rt_mu": (280, 215, 200, 225),
    "rt_sigma": (45, 28, 22, 30),
    "rt_tau": (100, 60, 45, 65),
    "anticipation": (0.3, 0.5, 0.5, 0.3),
    "miscount": (0.15, 0.08, 0.05, 0.08),
    "omission": (0.10, 0.06, 0.04, 0.06),
    "add_error": (0.06, 0.02, 0.01, 0.015),
    "slip": (0.06, 0.04, 0.03, 0.04),
    "name_error": (0.12, 0.08, 0.08, 0.14),
    "track_error": (0.04, 0.02, 0.015, 0.025),
    "miss": (0.03, 0.015, 0.01, 0.02),
    "imitation": (0.15, 0.08, 0.05, 0.08),
    "impulse": (0.30, 0.20, 0.12, 0.10),
    "span": (6, 8, 9, 7.5),
    "span_spread": (1.2, 1.3, 1.4, 1.3),
}


def profile_values(profile: str) -> dict[str, float]:
    if normalise_name(profile) not in PROFILES:
        raise unknown("profile", profile, PROFILES)
    return {
        name: values[PROFILES.index(normalise_name(profile))] for name, values in BY_PROFILE.items()
    }


def normalise_name(name: object) -> str:
    """A name as it is compared, whatever its letter case, spaces and way of storing accents."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


ADULT = profile_values("adult")


def _assumed(default: float, meaning: str, high: float = 1, low: float = 0) -> Any:
    return setting(default, meaning, low=low, high=high, basis="assumption")


def _ms(default: float, meaning: str) -> Any:
    return _assumed(default, meaning, high=TICKS * TICK_MS)


class Reflexes(Options):
    """The parameters other than error rates. `perfect` has only these."""

    tactics: Literal["casual", "sharp", "trickster"] = setting(
        "casual",
        "Free choices: at random, to win, or at random but always conducting without 'concert'.",
    )
    rt_mu: float = _ms(ADULT["rt_mu"], "Reaction time in ms: the mean of its normal part.")
    rt_sigma: float = _ms(ADULT["rt_sigma"], "The standard deviation of that part.")
    rt_tau: float = _ms(ADULT["rt_tau"], "The mean of its exponential tail.")
    anticipation: float = _assumed(ADULT["anticipation"], "The chance of counting squares ahead.")
    count_ms: float = _ms(400, "The time that counting ahead takes.")
    move_ms: float = _ms(900, "The time that the pawn takes to arrive.")
    lead_ms: float = _ms(100, "The conductor's head start on the monkeys.")

    def _uncertainty(self, given: Collection[str]) -> PersonUncertainty | None:
        """A parameter that is given is not drawn."""
        values, fixed = self.flat(), set(map(normalise_name, given))
        names = tuple(name for name in BY_PROFILE if name in values and name not in fixed)
        if not names:
            return None
        if not values.get("file"):
            return PersonUncertainty(self, values.get("profile", "adult"), names, {})
        who, _, steps = _from_file(values["file"], values["person"])
        return PersonUncertainty(self, who, names, steps)


class Person(Reflexes):
    """A parameter that is given overrides the file, and the file overrides the profile."""

    miscount: float = _assumed(ADULT["miscount"], "The chance of counting one square off.")
    omission: float = _assumed(ADULT["omission"], "The chance of leaving out a step of an answer.")
    add_error: float = _assumed(ADULT["add_error"], "The chance of a wrong sum, for each card.")
    slip: float = _assumed(ADULT["slip"], "The chance of a slip of the tongue, per sentence.")
    name_error: float = _assumed(
        ADULT["name_error"], "The chance of getting each name or nickname wrong."
    )
    track_error: float = _assumed(
        ADULT["track_error"], "The chance of asking again, for each who answered."
    )
    miss: float = _assumed(ADULT["miss"], "The chance of missing a true command.")
    imitation: float = _assumed(ADULT["imitation"], "The chance of copying a misleading gesture.")
    impulse: float = _assumed(
        ADULT["impulse"], "The chance of obeying a command without 'concert'."
    )
    span: float = _assumed(ADULT["span"], "The load at which half of all recitals fail.", 1000)
    span_spread: float = _assumed(
        ADULT["span_spread"], "How gradually recitals fail more as the load grows.", 100, 0.01
    )
    profile: Literal["child", "teen", "adult", "senior"] = setting(
        "adult", "Gives every parameter that is not named.", basis="assumption"
    )
    file: str = setting("", "A TOML file of people, as `gameworks calibrate` writes it.")
    person: str = setting("", "Who to be, of the people in that file.")

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: dict[str, Any]) -> dict[str, Any]:
        if given.get("file") or given.get("person"):
            given = _from_file(str(given.get("file", "")), str(given.get("person", "")))[1] | given
        return profile_values(given.get("profile", "adult")) | given


def _from_file(file: str, person: str) -> tuple[str, dict[str, Any], dict[str, list[float]]]:
    """The name as the file has it, the parameters, and the steps of their draws."""
    if not file:
        raise InputError(f"Say which file holds {person}: human:file=table.toml,person={person}")
    people, draws = read_people(file)
    found = [name for name in people if normalise_name(name) == normalise_name(person)]
    if not person:
        raise InputError(f"Say who to be, with person=NAME. {file} holds: {', '.join(people)}.")
    if not found:
        raise unknown(f"person in {file}:", person, people)
    if len(found) > 1:
        raise InputError(f"{file} holds {' and '.join(map(repr, found))}. Keep one.")
    values = people[found[0]]
    try:
        for key in {"file", "person"} & set(map(normalise_name, values)):
            raise InputError(f"A person in a file cannot have a {key}. Take it out.")
        checked = Person.read(values, "parameter")
    except InputError as error:
        raise InputError(f"{file}, {found[0]}: {error}") from None
    steps = next(
        (each for name, each in draws.items() if normalise_name(name) == normalise_name(person)),
        None,
    )
    values = {normalise_name(key): getattr(checked, normalise_name(key)) for key in values}
    return found[0], values, {} if steps is None else _checked_steps(file, found[0], steps)


def _checked_steps(file: str, person: str, given: Any) -> dict[str, list[float]]:
    steps = (
        {normalise_name(key): value for key, value in given.items()}
        if isinstance(given, dict)
        else {}
    )
    lists = [each for each in steps.values() if isinstance(each, list)]
    is_complete = set(steps) == set(BY_PROFILE) and len(lists) == len(steps)
    numbers = (step for each in lists for step in each)
    if not (
        is_complete
        and len({*map(len, lists)}) == 1
        and len(lists[0]) >= MIN_DRAWS
        and all(type(step) in (int, float) and abs(step) <= MAX_STEP for step in numbers)
    ):
        raise InputError(
            f"{file}: the draws of {person} are damaged: each parameter takes an equally long "
            f"list of {MIN_DRAWS} numbers or more. Calibrate again, or delete that person's "
            "draws."
        )
    return steps


@lru_cache(maxsize=2)
def _parsed(file: str, text: str) -> dict[str, Any]:
    """Cached by the text: a file of draws is long, and every seat reads it."""
    return read_toml(file, MAX_BYTES)


def read_people(file: str) -> tuple[dict[str, dict[str, Any]], dict[str, Any]]:
    """Each person's parameters, and their draws. A file in format 1 has no version or draws."""
    tables = {
        normalise_name(key): value
        for key, value in _parsed(file, read_text(file, MAX_BYTES)).items()
    }
    version, draws = tables.pop("format_version", 1), tables.pop("draws", {})
    if type(version) is not int or version < 1:
        raise InputError(f"{file}: format_version is a whole number with no quotes, such as 2.")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{file} has format version {version}, and this Gameworks reads up to "
            f"{FORMAT_VERSION}. Upgrade Gameworks."
        )
    people = tables.get("people")
    is_plain = set(tables) == {"people"} and isinstance(draws, dict)
    if not (is_plain and isinstance(people, dict) and people):
        raise InputError(f"{file} must hold people alone, each under a line such as [people.Ana].")
    for name, values in people.items():
        if not isinstance(values, dict):
            raise InputError(f"{file}: put {name} under a person's line, such as [people.Ana].")
    for name in (name for name in draws if normalise_name(name) not in map(normalise_name, people)):
        raise InputError(
            f"{file} has draws of {name}, but no such person. Give [draws.{name}] the name that "
            "the person has now, or delete it."
        )
    return people, draws
