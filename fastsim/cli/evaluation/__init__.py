"""How well models' scores agree with gold scores."""

__all__: list[str] = []
