import pytest

from fastsim._native import _core
from recipes import paths


@pytest.fixture(scope="session")
def data_dir():
    """The public data sets, which a lone clone doesn't have."""
    if not (paths.data_dir() / "sts").is_dir():
        pytest.skip("needs the public data sets in ../shared/data (or FASTSIM_DATA)")
    return paths.data_dir()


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
