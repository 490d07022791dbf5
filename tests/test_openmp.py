"""On macOS, FAISS and scikit-learn each bring an OpenMP runtime, and two in a process can crash."""

import subprocess
import sys

import pytest

TEXTS = "texts = [f'Order {n} was sent to desk {n % 7}.' for n in range(60)]"
SEARCH = """
fastsim.top_k(texts[:2], texts, k=2, method="index")
fastsim.duplicate_groups(texts, method="index")
fastsim.cluster(texts, 3)
fastsim.score(texts, texts[0], model="hybrid")
"""
TRAINING = """
pairs = list(zip(texts, texts[1:]))
fitted = fastsim.SimilarityRegressor().fit(pairs, [n % 5 for n in range(len(pairs))])
fastsim.score(texts, texts[0], model=fitted)
"""


@pytest.mark.parametrize(
    ("work", "library"), [(SEARCH, "faiss"), (TRAINING, "sklearn")], ids=["search", "training"]
)
def test_a_job_loads_only_one_of_the_two_libraries(work, library):
    report = "print(*{'faiss', 'sklearn'} & sys.modules.keys())"
    code = "\n".join(["import sys, fastsim, fastsim.cli", TEXTS, work, report])
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == [library]
