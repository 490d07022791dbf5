import pytest

from recipes.metric_agreement import authors_plain_pairs


@pytest.fixture(scope="session")
def authors(data_dir):
    return authors_plain_pairs()
