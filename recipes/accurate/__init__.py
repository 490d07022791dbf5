"""Fits the cascade of `accurate`."""
