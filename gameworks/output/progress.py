"""Progress of long work: a bar in a terminal or a notebook, and plain lines in a file or a pipe."""

import html
import sys
import time
from typing import Any

from gameworks.files.terminal import print_stderr

QUIET_SECONDS = 0.7
REFRESH_SECONDS = 0.15
FIRST_LINE_SECONDS, LINE_SECONDS = 20, 30


class Progress:
    """Counts games. The bar appears only once the work has taken a moment."""

    def __init__(self, label: str | None, total: int = 0) -> None:
        """With no label it shows nothing, which suits a step of some other work."""
        self.label, self.total, self.done = label, total, 0
        self._next_refresh = time.monotonic() + QUIET_SECONDS
        self._bar: _TerminalBar | _NotebookBar | _LogLines | None = None
        self._planned = total

    def expect(self, games: int) -> None:
        """Before some work. The total grows only if it was not planned for."""
        self.total = max(self.total, self.done + games)

    def advance(self, games: int) -> None:
        self.done += games
        if self.label is None or time.monotonic() < self._next_refresh:
            return
        self._next_refresh = time.monotonic() + REFRESH_SECONDS
        if self._bar is None and _in_notebook():
            self._bar = _NotebookBar()
        elif self._bar is None and sys.stderr is not None:
            self._bar = (
                _TerminalBar() if sys.stderr.isatty() else _LogLines(self._planned, self.done)
            )
        if self._bar:
            self._bar.show(self.label, self.done, max(self.total, self.done))

    def close(self) -> None:
        if self._bar:
            self._bar.close()
        self._bar = None


def _in_notebook() -> bool:
    ipython: Any = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class _TerminalBar:
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        self._bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
        )
        self._task = self._bar.add_task("")
        self._bar.start()

    def show(self, label: str, done: int, total: int) -> None:
        self._bar.update(self._task, description=label, completed=done, total=total, refresh=True)

    def close(self) -> None:
        self._bar.stop()


class _LogLines:
    """Its clock starts with the first games, so that compiling does not make a short run long."""

    def __init__(self, planned: int, done: int) -> None:
        self._planned, self._since, self._done = planned, time.monotonic(), done
        self._began, self._wait = self._since, FIRST_LINE_SECONDS

    def show(self, label: str, done: int, total: int) -> None:
        seconds = time.monotonic() - self._since
        if seconds < self._wait or done == self._done:
            return
        # By the speed since the last line: the parts of an analysis go at different speeds.
        left = _duration((total - done) * seconds / (done - self._done))
        share = f"{100 * done // total}%"
        if total > self._planned:  # it finds more to do as it goes
            print_stderr(
                f"{label}: still working, after {_duration(time.monotonic() - self._began)}"
            )
        else:
            print_stderr(f"{label}: {share} done, about {left} left")
        self._since, self._done, self._wait = self._since + seconds, done, LINE_SECONDS

    def close(self) -> None:
        pass


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


class _NotebookBar:
    """Rich and tqdm draw their notebook bars with ipywidgets, which a notebook may lack."""

    def __init__(self) -> None:
        from IPython.display import display

        self._handle = display({"text/plain": ""}, raw=True, display_id=True)

    def show(self, label: str, done: int, total: int) -> None:
        text = f"{label}: {done / total:.0%}"
        bar = f'<progress value="{done}" max="{total}"></progress> {html.escape(text)}'
        self._handle.update({"text/html": bar, "text/plain": text}, raw=True)

    def close(self) -> None:
        self._handle.update({"text/plain": ""}, raw=True)
