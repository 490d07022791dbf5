"""The papers' features, as scikit-learn transformers of text pairs."""

from fastsim.features._nactem import HybridFeatures, MacroFeatures, MicroFeatures
from fastsim.features._saarsheff import NgramFeatures, SaarsheffFeatures

__all__ = ["HybridFeatures", "MacroFeatures", "MicroFeatures", "NgramFeatures", "SaarsheffFeatures"]
