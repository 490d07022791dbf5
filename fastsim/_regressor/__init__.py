"""Training a model on labelled pairs."""

from fastsim._regressor.estimator import SimilarityRegressor

__all__ = ["SimilarityRegressor"]
