"""Runs the code on a page of the docs.

A block whose first line is `# name.ext` is saved as that file, and a `test_name.py` has its tests
run. Other Python runs in one namespace for each page, and so does each `gameworks` command. An
`output` block shows what the block above it prints; if its last line is `...`, only the first
paragraphs. Code whose output is not shown plays fewer games, and trains briefly.
"""

import io
import re
import runpy
import shlex
import sys
from contextlib import chdir, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from gameworks.cli.main import main
from gameworks.interactive.server.serving import Server
from tests.interactive.tables import play_on

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(
    r"^```(?P<language>\w+)\n(?:# (?P<file>\w+\.\w+)\n)?(?P<code>.*?)^```\n"
    r"(?:\n```output\n(?P<shown>.*?)^```\n)?",
    re.M | re.S,
)
MORE = "...\n"
TRAINS_ON = ("choices", "balance", "price", "combos", "strategies")
TAKES_LONG = (
    "simulate",
    "report",
    "cards",
    "compare",
    "sweep",
    "tune",
    "tournament",
    "skill",
    "exploit",
    "matchups",
    "actions",
    "difficulty",
    *TRAINS_ON,
)
FEW = 300
BRIEFLY = 10_000  # decisions of training


def with_fresh_output(text, folder):
    """The page as it should be, after running its code in `folder`."""
    namespace = {}
    # A block may print what an earlier one played, so then none of the Python is cut down.
    shows_python = any(
        block["language"] == "python" and block["shown"] is not None
        for block in BLOCK.finditer(text)
    )

    def run(block):
        language, file, code, shown = block.groups()
        assert language != "output", f"This output does not follow its code at once:\n{code}"
        with redirect_stdout(io.StringIO()) as printed:
            if file:
                with Path(file).open("a", encoding="utf-8") as saved:
                    saved.write(fewer_games(code))
                if file.startswith("test_"):
                    run_tests(file)
            elif language == "python":
                exec(code if shows_python else fewer_games(code), namespace)
            elif language == "sh":
                for words in commands(code, cut_down=shown is None):
                    run_command(words, printed)
        if shown is None:
            return block[0]
        return f"{text[block.start() : block.start('shown')]}{like(shown, printed.getvalue())}```\n"

    with chdir(folder), patch.object(sys, "path", [str(folder), *sys.path]):
        others = sys.modules.pop("bots", None)  # pages and tests each have their own
        try:
            return BLOCK.sub(run, text)
        finally:
            sys.modules.pop("bots", None)
            sys.modules.update({"bots": others} if others else {})


def run_tests(file):
    tests = [test for name, test in runpy.run_path(file).items() if name.startswith("test_")]
    assert tests, f"{file} holds no test."
    for test in tests:
        test()


def fewer_games(code):
    return re.sub(r"\b(games ?= ?)\d+(_\d+)+", rf"\g<1>{FEW}", code)


def commands(code, cut_down):
    for line in code.splitlines():
        words = shlex.split(line, comments=True)
        if words[:1] != ["gameworks"] or "--scheduler" in words or "--lan" in words:
            continue
        if cut_down:
            line = re.sub(r"--seconds \S+", f"--decisions {BRIEFLY}", line)
            line = re.sub(r"--policy learned\b", f"--policy learned:decisions={BRIEFLY}", line)
            words = shlex.split(line, comments=True)
        if cut_down and words[1] in TAKES_LONG:
            words = shlex.split(
                re.sub(r" --(games|search-games|precision|minutes) \S+", "", line), comments=True
            )
            words += ["--games", str(FEW)] + ["--search-games", "20"] * (words[1] == "skill")
            if words[1] in (*TRAINS_ON, "difficulty") and "--policy" not in words:
                words += ["--policy", f"learned:decisions={BRIEFLY}"]
        if words[1] == "serve":
            words += ["--port", "0", "--policy", "random"]
        yield words[1:]


def run_command(words, printed):
    try:
        with patch("sys.stdin", io.StringIO()), patch.object(Server, "run", play_a_little):
            main(words)
    except SystemExit as leaving:
        assert not leaving.code, f"gameworks {shlex.join(words)} failed.\n{printed.getvalue()}"


def play_a_little(server, sockets):
    """In place of waiting for people."""
    for live in server._site._tables:
        play_on(live.table, 12).add_note(live.table.devices[0], "A note.")


def like(shown, printed):
    """As much of what was printed as the page shows."""
    printed = re.sub(r" +$", "", printed, flags=re.M)
    if not shown.endswith(MORE):
        return printed
    paragraphs = printed.split("\n\n")
    count = max(1, shown.count("\n\n"))
    return "\n\n".join([*paragraphs[:count], MORE]) if paragraphs[count:] else printed
