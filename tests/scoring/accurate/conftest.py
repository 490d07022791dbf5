import pytest

from fastsim._scoring.accurate.cross_encoder import CrossEncoder
from tests.needs import accurate_model


@pytest.fixture(scope="session")
def model():
    return accurate_model()


@pytest.fixture
def passed_on(monkeypatch):
    """The pairs that the cross-encoder is asked about, each in sorted order."""
    pairs, logits = [], CrossEncoder.logits
    monkeypatch.setattr(CrossEncoder, "logits", lambda *a: pairs.extend(a[1]) or logits(*a))
    return pairs
