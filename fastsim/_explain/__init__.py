"""Why a pair got its score."""

from fastsim._explain.build import explain
from fastsim._explain.explanation import Explanation

__all__ = ["Explanation", "explain"]
