"""Turns rules that `await` their decisions into an ordinary `setup`, `legal` and `apply`.

Each `async def` is bound to the piles and functions that it is given (`binding`), flattened so
that it pauses only between statements (`flattening`), checked for secrets in the locals that
outlast a pause (`liveness`, `taint_analysis`), and written out as a function that can be entered
again at any pause (`resuming`). Those locals wait on a stack of frames in the state.

The secrets among them are traced to their `origins`, from which `waiting` works out what a redeal
must do at each pause, and `redealing` writes the code for it.
"""
