"""What `gw.check` found."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any, Literal

from gameworks.files.terminal import for_terminal
from gameworks.output.display import Block, Result, Verbatim, as_text

if TYPE_CHECKING:
    import pandas as pd

MAX_LISTED = 12


class MistakeError(Exception):
    def __init__(self, kind: str, detail: str, game: int | None = None, story: str = "") -> None:
        self.kind, self.detail, self.game, self.story = kind, detail, game, story


@dataclass(frozen=True)
class Mistake:
    kind: str
    detail: str
    players: int
    game: int | None = None
    replay: str = ""
    """The last lines before it happened."""
    command: str = ""

    def __str__(self) -> str:
        parts = [f"Mistake: {self.kind}.", self.detail]
        if self.replay:
            parts.append(
                f"Game {self.game} with {self.players} players, up to then:\n{self.replay}"
            )
        if self.command:
            parts.append(f"To play it again: {self.command}")
        return for_terminal("\n".join(parts))


@dataclass(frozen=True)
class Unreached:
    """Something that play never came to. It may be a mistake, or only rare."""

    kind: Literal["word", "card", "option", "line"]
    name: str
    detail: str


class Check(Result):
    """`ok` says whether the game passed, and `mistakes` lists what is wrong if not.

    `unreached` lists the words of its sheets, the cards, the options and the lines that play never
    came to, each with a `kind`, a `name` and a `detail`.
    """

    def __init__(
        self,
        title: str,
        seed: int,
        played: str,
        mistakes: list[Mistake],
        unreached: Sequence[Unreached] = (),
    ) -> None:
        self._title, self._seed, self._played = title, seed, played
        self.mistakes, self.unreached = mistakes, list(unreached)
        self.ok = not mistakes

    def __bool__(self) -> bool:
        return self.ok

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.mistakes, columns=[part.name for part in fields(Mistake)])

    def to_dict(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "seed": self._seed,
            "mistakes": list(map(asdict, self.mistakes)),
            "unreached": list(map(asdict, self.unreached)),
        }

    def _blocks(self) -> list[Block]:
        if self.ok:
            played = f"{self._played}, seed {self._seed}."
            return [f"{self._title}: no mistake found", played, *_listed(self.unreached)]
        return [f"{self._title}: checked with seed {self._seed}", *map(str, self.mistakes)]

    def __str__(self) -> str:
        # Wrapping would break the command and the quoted line of code.
        blocks = self._blocks()
        return as_text(blocks) if self.ok else for_terminal("\n\n".join(map(str, blocks)))

    __repr__ = __str__


def _listed(unreached: list[Unreached]) -> list[Block]:
    groups: dict[str, list[str]] = {}
    for each in unreached:
        if each.kind == "word":
            heading, text = "Words of a sheet that no rule names", f"{each.name!r}: {each.detail}"
        elif each.kind == "line":
            heading, text = "Lines that were never run", f"{each.name}: {each.detail}"
        else:
            heading, text = f"{each.kind.capitalize()}s that were {each.detail}", each.name
        groups.setdefault(heading, []).append(text)
    blocks: list[Block] = []
    for heading, texts in groups.items():
        if texts[MAX_LISTED + 1 :]:
            texts[MAX_LISTED:] = [f"and {len(texts) - MAX_LISTED:,} more (--json lists all)"]
        if heading.startswith(("Words", "Lines")):
            blocks.append(Verbatim("\n  ".join([f"{heading}:", *texts])))
        else:
            blocks.append(f"{heading}: {', '.join(texts)}.")
    return blocks
