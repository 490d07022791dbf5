"""Measures the figures of docs/performance.md, and writes them into the page."""
