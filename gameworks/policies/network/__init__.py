"""A small neural network as a policy for any game.

All its weights are vectors of one width, each with a name. An observation switches on some of
them (`cells`, `encoding`); their sum goes through one more layer, and an action is scored by its
own vector and by those of what the seat knows about the thing that it names (`forward`).
"""
