"""The passes of `desugar`. Each rewrites some Python that Numba does not take."""
