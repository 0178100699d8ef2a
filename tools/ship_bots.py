"""Trains the bots that the built-in games ship, and puts them in the package.

Each game gets `learned` at its usual table. The games of `make demo` also get every other bot that
their report trains. A bot that is in this machine's cache is not trained again.
"""

from unittest.mock import patch

import gameworks as gw
from gameworks.engine.catalog import built_in
from gameworks.engine.game import rules_of
from gameworks.learning import shelf
from gameworks.policies.lookup import resolve

DEMO = ("gigantomaskmarade", "blackout", "love_letter")


def main():
    for file in shelf.SHIPPED.glob("*.bot"):
        file.unlink()
    with patch.object(shelf, "on_the_shelf", wraps=shelf.on_the_shelf) as asked:
        for game in map(gw.game, built_in()):
            # Where the bot plays the report itself, a second one checks its findings.
            seeds = (1, 2) if rules_of(game).default_policy == "random" else (1,)
            for seed in seeds if len(game.actions) else ():
                shelf.kept_weights(resolve(game, f"learned:seed={seed}")._course)
        for name in DEMO:
            gw.report(name, seed=1)
    shelf.SHIPPED.mkdir(exist_ok=True)
    for (course,), _ in asked.call_args_list:
        content = shelf.kept_weights(course).content
        shelf.shipped_file(course).write_bytes(content)


if __name__ == "__main__":
    main()
