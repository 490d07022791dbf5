"""Plain, slow Python twins of the compiled kernels."""
