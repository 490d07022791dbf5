"""The compiled building blocks of the models. Each takes a whole batch."""

from fastsim._ragged import Ragged
from fastsim.kernels._tokenize import tokenize

__all__ = ["Ragged", "tokenize"]
