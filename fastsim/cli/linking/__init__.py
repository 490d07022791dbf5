"""The tables that `fastsim link` reads and writes. Nothing here is public."""

__all__: list[str] = []
