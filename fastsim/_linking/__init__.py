"""Links the rows of two tables that stand for the same thing."""

from fastsim._linking.linker import Linker, link

__all__ = ["Linker", "link"]
