"""Python to machine code, and its cache. Only `native` touches Numba."""
