"""What `gw.check` found."""

from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any

from gameworks.files.terminal import for_terminal
from gameworks.output.display import Block, Result, as_text

if TYPE_CHECKING:
    import pandas as pd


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


class Check(Result):
    """`ok` says whether the game passed, and `mistakes` lists what is wrong if not."""

    def __init__(self, title: str, seed: int, played: str, mistakes: list[Mistake]) -> None:
        self._title, self._seed, self._played = title, seed, played
        self.mistakes = mistakes
        self.ok = not mistakes

    def __bool__(self) -> bool:
        return self.ok

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.mistakes, columns=[part.name for part in fields(Mistake)])

    def to_dict(self) -> dict[str, Any]:
        return {"ok": self.ok, "seed": self._seed, "mistakes": list(map(asdict, self.mistakes))}

    def _blocks(self) -> list[Block]:
        if self.ok:
            return [f"{self._title}: no mistake found", f"{self._played}, seed {self._seed}."]
        return [f"{self._title}: checked with seed {self._seed}", *map(str, self.mistakes)]

    def __str__(self) -> str:
        # Wrapping would break the command and the quoted line of code.
        blocks = self._blocks()
        return as_text(blocks) if self.ok else for_terminal("\n\n".join(map(str, blocks)))

    __repr__ = __str__
