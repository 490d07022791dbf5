"""Trains the two networks of `fastsim.coverage`."""
