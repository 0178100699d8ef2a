"""Turns rules that `await` their decisions into an ordinary `setup`, `legal` and `apply`.

Each `async def` is bound to the piles and functions that it is given (`binding`), and flattened so
that every `await` is a statement of its own, called a pause (`flattening`). The locals that outlast
a pause are checked for secrets (`liveness`, `taint_analysis`). The function is then written out so
that it can be entered again at any pause (`resuming`). Those locals are stored on a stack of frames
in the state.

The secrets among them are traced to their `origins`. From these, `waiting` works out what must
happen at each pause when hidden cards are dealt again, and `redealing` generates the code for it.
"""
