"""One trial: three faults are planted, sought and mended. Each step's result is kept on disk."""

import json
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import gameworks as gw
from benchmarks.balance.planting import Planted, plant
from gameworks.analysis.balancing.finding_faults import USUAL_MARGIN, find_faults
from gameworks.analysis.bots.retrainer import strongest_player
from gameworks.analysis.choices.judging import Judge
from gameworks.analysis.findings.finding import Finding
from gameworks.engine.interval_options import DEFAULT_OPTIONS
from gameworks.engine.match import Match
from gameworks.files.atomic import write_atomically
from gameworks.runs.pool import Pool

LONGER = 2  # times the games, for the run that checks an alarm


def kept(file: Path, work: Callable[[], Any]) -> Any:
    if not file.exists():
        write_atomically(file, json.dumps(work(), indent=1).encode())
    return json.loads(file.read_text())


def match_of(game: gw.Game, seed: int, pool: Pool) -> Match:
    """A game with other settings gets the first one's bot, trained on."""
    bot = strongest_player(game, None, pool, DEFAULT_OPTIONS).bot
    return Match(game, [bot] * game.players, seed)


def subjects(game: gw.Game, games: int, seed: int) -> list[str]:
    """Of the faults that are found, the worst first."""
    with Pool() as pool:
        faults = find_faults(match_of(game, seed, pool), games, pool)
    return [subject for each in faults for subject in subjects_of(each.finding)]


def subjects_of(found: Finding) -> list[str]:
    """One finding covers all factions, so its best and its worst are counted by their names."""
    if not found.kind.startswith("factions"):
        return [found.subject]
    facts = found.facts
    gaps = {
        f"{facts[end].lower()} too {word}": abs(facts[f"{end}_mean"].value - facts["even"].value)
        for end, word in (("best", "strong"), ("worst", "weak"))
    }
    return sorted((each for each in gaps if gaps[each] > USUAL_MARGIN), key=lambda e: -gaps[e])


class Sound:
    """A game before anything is planted."""

    def __init__(self, name: str, game: gw.Game, games: int, folder: Path) -> None:
        self.name, self.game, self.games, self.folder = name, game, games, folder

    @cached_property
    def faults(self) -> list[str]:
        file = self.folder / f"{self.name}-own.json"
        return kept(file, lambda: subjects(self.game, 2 * self.games, 100))

    @cached_property
    def judged(self) -> list[Any]:
        with Pool() as pool:
            judge = Judge(match_of(self.game, 100, pool), self.games, pool).run()
        return list(judge.judged.values())


class Trial:
    def __init__(self, sound: Sound, number: int) -> None:
        self.sound, self.number = sound, number
        stored = self._kept("planted", lambda: plant(sound.game, sound.judged, number))
        self.planted = [Planted(*each) for each in stored]
        settings = {key: value for each in self.planted for key, value in each.settings.items()}
        self.game = sound.game.with_settings(settings)

    def _kept(self, step: str, work: Callable[[], Any]) -> Any:
        return kept(self.sound.folder / f"{self.sound.name}-{self.number}-{step}.json", work)

    @cached_property
    def found(self) -> list[str]:
        return self._kept("found", lambda: subjects(self.game, self.sound.games, self.number))

    def is_found_first(self, fault: Planted) -> bool:
        """Whether it is found, and ranked above all that the game already had."""
        own = set(self.sound.faults) - {each.subject for each in self.planted}
        if fault.subject not in self.found:
            return False
        return not own & {*self.found[: self.found.index(fault.subject)]}

    @cached_property
    def false_alarms(self) -> list[str]:
        """Findings that were not planted, and that a longer run does not bear out."""
        others = set(self.found) - {*self.sound.faults, *(each.subject for each in self.planted)}
        if not others:
            return []
        games, seed = LONGER * self.sound.games, 50 + self.number
        return sorted(others - {*self._kept("longer", lambda: subjects(self.game, games, seed))})

    def balanced(self, minutes: float) -> dict[str, Any]:
        return self._kept("balanced", lambda: _balanced(self.game, minutes, self.number))

    def is_mended(self, fault: Planted, minutes: float) -> bool:
        """It must have got an edit, and the fresh bot must not find it too strong or too weak."""
        result, name = self.balanced(minutes), fault.subject.partition(" too ")[0]
        left = result["left"]
        is_gone = left is not None and all(each.partition(" too ")[0] != name for each in left)
        return is_gone and fault.subject in result["edited"]

    def balanced_again(self, minutes: float) -> dict[str, Any]:
        game = self.game.with_settings(self.balanced(minutes)["changes"])
        return self._kept("again", lambda: _balanced(game, minutes, 200 + self.number))


def _balanced(game: gw.Game, minutes: float, seed: int) -> dict[str, Any]:
    began = time.monotonic()
    result = gw.balance(game, minutes=minutes, seed=seed)
    edited = [each.fault.finding for each in result._remedies if each.values]
    left = result._confirmation.left
    return {
        "seconds": time.monotonic() - began,
        "changes": result.to_dict()["changes"],
        "edited": [subject for each in edited for subject in subjects_of(each)],
        "left": left and [subject for each in left for subject in subjects_of(each)],
        "text": str(result),
    }
