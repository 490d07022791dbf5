"""Trains the bundled `default` further. docs/model-card.md describes the data and the method."""
