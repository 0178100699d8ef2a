"""MkDocs hooks that write the reference from the code, in place of these comments:

<!-- commands -->
<!-- names of gameworks.kit -->
"""

import html
import importlib
import re

import typer

import gameworks as gw
from gameworks import kit
from gameworks.cli.main import build_app

# Users are given these, so their constructors are not shown.
MADE_BY_GAMEWORKS = (gw.Game, gw.GameworksError, gw.Run, kit.Record)
# The other members of these are the kit's own bookkeeping.
SHOWN_MEMBERS = {"Pile": ["count"], "PileView": ["unknown", "top", "counts", "count"]}


def on_page_markdown(markdown, **_):
    markdown = re.sub(r"^<!-- commands -->$", lambda _: commands(), markdown, flags=re.M)
    return re.sub(r"^<!-- names of (\S+) -->$", lambda found: names(found[1]), markdown, flags=re.M)


def names(module):
    """Asks mkdocstrings for each name in `__all__`, by its public path."""
    source, entries = importlib.import_module(module), []
    for name in sorted(source.__all__, key=lambda name: (name[0].isupper(), name)):
        if not name.startswith("_"):
            thing = getattr(source, name)
            given = isinstance(thing, type) and issubclass(thing, MADE_BY_GAMEWORKS)
            options = {"heading_level": 3, "merge_init_into_class": not given}
            if name in SHOWN_MEMBERS:
                options |= {"members": SHOWN_MEMBERS[name], "inherited_members": False}
            entries.append(f"::: {module}.{name}\n    options: {options}")
    return "\n\n".join(entries)


def commands():
    lines, panel = [], None
    for name, command in typer.main.get_command(build_app()).commands.items():
        if command.rich_help_panel != panel:
            panel = command.rich_help_panel
            lines += [f"## {panel}", ""]
        context = typer.Context(command, info_name=name)
        usage = " ".join(["gameworks", name, *command.collect_usage_pieces(context)])
        lines += [f"### `{name}`", "", command.help, "", f"```text\n{usage}\n```", ""]
        lines += ["| takes | means |", "|---|---|"]
        for record in filter(None, (each.get_help_record(context) for each in command.params)):
            typed, meaning = record
            lines.append(f"| `{typed}` | {html.escape(meaning).replace('|', '&#124;')} |")
        lines.append("")
    return "\n".join(lines)
