"""Trained bots are kept: in the cache, and those of the built-in games in the package."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from gameworks.compiler import code_cache
from gameworks.engine.catalog import portable
from gameworks.engine.game import Game, rules_of
from gameworks.engine.game_fingerprints import rules_fingerprint, tables_fingerprint
from gameworks.engine.game_slots import Stop
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.files.errors import InputError
from gameworks.files.terminal import complain
from gameworks.learning.course import Course
from gameworks.learning.training import run_course
from gameworks.policies.network.weights import Weights
from gameworks.policies.steering.takes import takes_of
from gameworks.runs.arguments import match_of
from gameworks.runs.pool import Pool, usable_cores
from gameworks.version import ENGINE_VERSION, LEARNER_VERSION

SHIPPED = Path(__file__).with_name("shipped")
"""`make bots` fills it."""


def kept_weights(course: Course, workers: int | None = None) -> Weights:
    """Trains them, unless they are kept."""
    if weights := on_the_shelf(course):
        return weights
    complain(f"Training a bot for {course.game.title} (once; later runs find it kept)...")
    trained = run_course(course, workers or usable_cores())
    if trained.interrupted:
        raise KeyboardInterrupt
    return _keep(course, trained.selves[-1])


def kept_together(courses: Sequence[Course], pool: Pool) -> list[Weights]:
    """Several bots train side by side, which is quicker than sharing out the work of each."""
    found = {place: on_the_shelf(course) for place, course in enumerate(courses)}
    missing = [place for place, weights in found.items() if weights is None]
    if pool.client is None and len(missing) % pool.workers == 1 < pool.workers:
        place = missing.pop()
        found[place] = kept_weights(courses[place], pool.workers)
    if missing:
        wanted = [courses[place] for place in missing]
        bots = f"{len(wanted)} bot{'s' * (len(wanted) > 1)}"
        complain(f"Training {bots} for {wanted[0].game.title} (once; later runs find them kept)...")

        def train(chunk: range, stop: Stop) -> Weights:
            return run_course(wanted[chunk.start], 1, stop.is_set, quiet=True).selves[-1]

        tables = [match_of(each.game, "random", 0) for each in wanted]
        trained = pool.map(train, range(len(wanted)), tables, largest=1)
        for place, weights in zip(missing, trained, strict=True):
            found[place] = _keep(courses[place], weights)
    return [weights for weights in found.values() if weights]


def on_the_shelf(course: Course) -> Weights | None:
    """None too if something that they depend on cannot be fingerprinted."""
    key = key_of(course)
    if key.unread:
        return None
    if (shipped := shipped_file(course)).exists():
        return Weights.read(shipped)
    with suppress(InputError):
        if content := code_cache.read(f"bot_{key.hash}"):
            return Weights.parsed(content, "a kept bot")
    return None


def shipped_file(course: Course) -> Path:
    name = course.game.name if _is_built_in(course.game) else "none"
    return SHIPPED / f"{name}-{key_of(course).hash[:12]}.bot"


def key_of(course: Course) -> Fingerprint:
    game, rules = course.game, rules_of(course.game)
    code = None if _is_built_in(game) else (rules_fingerprint(rules), tables_fingerprint(game))
    aim = rules.aim, rules.low_score_leads, list(rules.free_choices)
    versions = rules.version, ENGINE_VERSION, LEARNER_VERSION
    company = course.others and course.others._identity(game), course.start and course.start.digest
    parts = [code, _table(game), aim, versions, company, course.seed, course.decisions]
    if course.rival or course.orders or course.variants:
        orders = course.orders and (astuple(course.orders), takes_of(game).ways)
        rival = course.rival and course.rival._identity(game)
        parts += [rival, orders, list(map(_table, course.variants))]
    return users_fingerprint(*parts, *[course.curious] * bool(course.curious))


def _keep(course: Course, weights: Weights) -> Weights:
    code_cache.write(f"bot_{key_of(course).hash}", weights.content)
    return weights


def _is_built_in(game: Game) -> bool:
    return isinstance(portable(rules_of(game)), str)


def _table(game: Game) -> Any:
    return game.name, game.players, to_jsonable_python(game.settings.flat(), fallback=repr)
