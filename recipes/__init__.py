"""One seeded command for each bundled artefact: `python -m recipes.<name>`."""
