"""A small actor-critic network as a policy for any game.

Each value of each field of an observation has an embedding (`encoding`). The embeddings are summed,
and go through a ReLU and one residual layer. An action's logit is the dot product of that output
with the action's embedding, plus the embeddings of what the seat knows about the card, square or
seat that the action names, and of what the action changes (`forward`, `effects`).
The value head predicts every seat's reward.

All weights, dense ones too, are rows of one matrix (`weight_matrix`), and each row has a name.
`lookups` lists the rows that an observation selects, and `acting` answers a batch of decisions.
"""
