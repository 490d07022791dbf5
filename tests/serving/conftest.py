import pytest

from tests.servers import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    store = tmp_path_factory.mktemp("store") / "texts.db"
    with Server("--index", store, "--alias", "our/embedder") as running:
        yield running
        assert running.process.poll() is None


@pytest.fixture(scope="session")
def locked_server():
    with Server("--allow-host", "Sim.Internal", key="open-sesame") as running:
        yield running


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "127.0.0.1")
