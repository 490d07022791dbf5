"""The STS pairs that a teacher may see, and how they are split to measure it."""

from recipes.sts_data import NOISY, RESEARCH_ONLY, Subset, training_subsets

# Whole sources are left out together, so that a fold measures a new domain.
FOLDS = (
    ("headlines", "deft-forum", "answers-students"),
    ("OnWN", "deft-news", "answers-forums"),
    ("images", "tweet-news", "belief"),
)


def gold_subsets(year: int) -> list[Subset]:
    return training_subsets(year, without=RESEARCH_ONLY + NOISY)


def subset_key(subset: Subset) -> str:
    return f"{subset.folder}/{subset.name}"
