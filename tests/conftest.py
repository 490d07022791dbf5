import os

import numpy as np
import pytest

import fastsim
from fastsim._native import _core
from fastsim._scoring.catalog import MODELS
from recipes import paths
from tests.child import Child
from tests.needs import accurate_model


def pytest_configure():
    # Many tests start Python. Container images often switch its bytecode cache off, and each of
    # those processes would then spend seconds compiling NumPy and scikit-learn again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_make_parametrize_id(val, argname):
    """Keeps bytes out of tests' names: an archive holds the time at which it was made, and
    workers that collect different names refuse to run."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def data_dir():
    """The public data sets, which a lone clone doesn't have."""
    if not (paths.data_dir() / "sts").is_dir():
        pytest.skip("needs the public data sets in ../shared/data (or FASTSIM_DATA)")
    return paths.data_dir()


@pytest.fixture(scope="module", params=MODELS)
def any_model(request):
    """Runs the test once with each bundled model."""
    return accurate_model() if request.param == "accurate" else fastsim.load(request.param)


@pytest.fixture(scope="module")
def child(any_model):
    with Child(any_model) as process:
        yield process


def _simd_levels():
    best = _core.simd_level()
    levels = [name for name in ("portable", "neon", "avx2", "avx512") if _core.select_simd(name)]
    _core.select_simd(best)
    return levels


@pytest.fixture(params=_simd_levels())
def simd(request):
    """Runs the test once on each SIMD path that this CPU has."""
    best = _core.simd_level()
    _core.select_simd(request.param)
    yield request.param
    _core.select_simd(best)


@pytest.fixture(scope="session")
def labelled():
    """300 pairs of eight words, labelled by how many of the words they share."""
    vocabulary = (  # noqa: SIM905
        "apple bridge candle doctor engine forest garden harbour island jacket kitten ladder "
        "needle orange pencil queen river saddle teacher valley window yellow zebra builds carries "
        "drops finds holds lifts opens paints reads sells throws washes quiet heavy narrow golden"
    ).split()
    random = np.random.default_rng(0)
    pairs, gold = [], []
    for _ in range(300):
        words, shared = random.choice(vocabulary, 16, replace=False), random.integers(0, 8)
        pairs.append((" ".join(words[:8]), " ".join([*words[:shared], *words[8 + shared :]])))
        gold.append(shared * 5 / 7)
    return pairs, np.array(gold)
