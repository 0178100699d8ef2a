"""What the error model knows of a person: parameters, profiles, and files of real people."""

import unicodedata
from typing import Any, Literal

from pydantic import model_validator

from gameworks.games.blackout.names import TICK_MS, TICKS
from gameworks.kit import InputError, Options, read_toml, setting, unknown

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
    if same(profile) not in PROFILES:
        raise unknown("profile", profile, PROFILES)
    return {name: values[PROFILES.index(same(profile))] for name, values in BY_PROFILE.items()}


def same(name: object) -> str:
    """A name as it is compared, whatever its letter case, spaces and way of storing accents."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


ADULT = profile_values("adult")


def _assumed(default: float, meaning: str, high: float = 1, low: float = 0) -> Any:
    return setting(default, meaning, low=low, high=high, basis="assumption")


def _ms(default: float, meaning: str) -> Any:
    return _assumed(default, meaning, high=TICKS * TICK_MS)


class Reflexes(Options):
    """The parameters that are no errors, which are all that `perfect` has."""

    tactics: Literal["casual", "sharp", "trickster"] = setting(
        "casual",
        "Free choices: by whim, to win, or by whim but always conducting without 'concert'.",
    )
    rt_mu: float = _ms(ADULT["rt_mu"], "Reaction time in ms: the mean of its normal part.")
    rt_sigma: float = _ms(ADULT["rt_sigma"], "The standard deviation of that part.")
    rt_tau: float = _ms(ADULT["rt_tau"], "The mean of its exponential tail.")
    anticipation: float = _assumed(ADULT["anticipation"], "The chance of counting squares ahead.")
    count_ms: float = _ms(400, "The time that counting ahead takes.")
    move_ms: float = _ms(900, "The time that the pawn takes to arrive.")
    lead_ms: float = _ms(100, "The conductor's head start on the monkeys.")


class Person(Reflexes):
    """A parameter that is given overrides the file, and the file overrides the profile."""

    miscount: float = _assumed(ADULT["miscount"], "The chance of counting one square off.")
    omission: float = _assumed(ADULT["omission"], "Of leaving out a step of an answer.")
    add_error: float = _assumed(ADULT["add_error"], "Of a wrong sum, for each card.")
    slip: float = _assumed(ADULT["slip"], "Of a slip of the tongue, for each sentence.")
    name_error: float = _assumed(ADULT["name_error"], "Of a wrong name, or nickname, for each.")
    track_error: float = _assumed(ADULT["track_error"], "Of asking again, for each who answered.")
    miss: float = _assumed(ADULT["miss"], "Of missing a true command.")
    imitation: float = _assumed(ADULT["imitation"], "Of copying a misleading gesture.")
    impulse: float = _assumed(ADULT["impulse"], "Of obeying a command without 'concert'.")
    span: float = _assumed(ADULT["span"], "The load at which half of all recitals fail.", 1000)
    span_spread: float = _assumed(ADULT["span_spread"], "How gradually they do.", 100, 0.01)
    profile: Literal["child", "teen", "adult", "senior"] = setting(
        "adult", "Gives every parameter that is not named.", basis="assumption"
    )
    file: str = setting("", "A TOML file of people, as `gameworks calibrate` writes it.")
    person: str = setting("", "Who to be, of the people in that file.")

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: dict[str, Any]) -> dict[str, Any]:
        if given.get("file") or given.get("person"):
            given = _from_file(str(given.get("file", "")), str(given.get("person", ""))) | given
        return profile_values(given.get("profile", "adult")) | given


def _from_file(file: str, person: str) -> dict[str, Any]:
    if not file:
        raise InputError(f"Say which file holds {person}: human:file=table.toml,person={person}")
    people = read_people(file)
    found = [name for name in people if same(name) == same(person)]
    if not person:
        raise InputError(f"Say who to be, with person=NAME. {file} holds: {', '.join(people)}.")
    if not found:
        raise unknown(f"person in {file}:", person, people)
    if len(found) > 1:
        raise InputError(f"{file} holds {' and '.join(map(repr, found))}. Keep one.")
    values = people[found[0]]
    try:
        for key in {"file", "person"} & set(map(same, values)):
            raise InputError(f"A person in a file cannot have a {key}. Take it out.")
        checked = Person.read(values, "parameter")
    except InputError as error:
        raise InputError(f"{file}, {found[0]}: {error}") from None
    return {same(key): getattr(checked, same(key)) for key in values}


def read_people(file: str) -> dict[str, dict[str, Any]]:
    tables = {same(key): value for key, value in read_toml(file).items()}
    people = tables.get("people")
    if set(tables) != {"people"} or not (isinstance(people, dict) and people):
        raise InputError(f"{file} must hold people alone, each under a line such as [people.Ana].")
    for name, values in people.items():
        if not isinstance(values, dict):
            raise InputError(f"{file}: put {name} under a person's line, such as [people.Ana].")
    return people
