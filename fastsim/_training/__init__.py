"""Training a model on labelled pairs."""

from fastsim._training.estimator import SimilarityRegressor

__all__ = ["SimilarityRegressor"]
