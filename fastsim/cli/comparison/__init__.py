"""How well systems' outputs agree with references."""

__all__: list[str] = []
