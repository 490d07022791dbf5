"""The HTTP server of `fastsim serve`. Its modules need the `serve` extra."""
