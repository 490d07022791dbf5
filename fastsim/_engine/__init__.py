"""Texts into the core, and results out."""
