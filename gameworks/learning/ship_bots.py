"""The script behind `make bots`: trains the built-in games' bots, and puts them in `shipped/`.

Each game gets `learned` for its usual number of players. The games of `make demo` also get every
other bot that their report trains. A bot that is in this machine's cache is not trained again. Like
a user's program, it calls the public API, and nothing in the package imports it.
"""

from functools import partial
from unittest.mock import patch

import gameworks as gw
from gameworks.engine.catalog import built_in
from gameworks.engine.game import rules_of
from gameworks.learning import bot_cache
from gameworks.learning.learned_policy import LearnedPolicy
from gameworks.policies.lookup import resolve

DEMO = ("gigantomaskmarade", "blackout", "love_letter")


def main() -> None:
    for file in bot_cache.SHIPPED.glob("*.bot"):
        file.unlink()
    with patch.object(bot_cache, "load_cached", wraps=bot_cache.load_cached) as lookups:
        for game in map(gw.game, built_in()):
            # Where the bot plays the report itself, a second one checks its findings.
            seeds = (1, 2) if rules_of(game).default_policy == "random" else (1,)
            for seed in seeds if len(game.actions) else ():
                bot_cache.load_or_train(
                    LearnedPolicy(game, {"seed": seed}, partial(resolve, game))._config
                )
        for name in DEMO:
            gw.report(name, seed=1)
    bot_cache.SHIPPED.mkdir(exist_ok=True)
    for (config,), _ in lookups.call_args_list:
        content = bot_cache.load_or_train(config).content
        bot_cache.shipped_file(config).write_bytes(content)


if __name__ == "__main__":
    main()
