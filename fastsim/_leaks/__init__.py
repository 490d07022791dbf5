"""Finding short texts inside others, such as test items inside training data."""

from fastsim._leaks.contained import find_contained
from fastsim._leaks.leaks import find_leaks

__all__ = ["find_contained", "find_leaks"]
