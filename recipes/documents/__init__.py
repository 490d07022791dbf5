"""Measures how well documents are scored."""
