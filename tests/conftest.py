from pathlib import Path

import pytest

from mwtsyn_spark.pipeline.session import start


@pytest.fixture(scope="session")
def spark():
    """One session for all the tests, made as the command makes it."""
    session = start()
    yield session
    session.stop()


@pytest.fixture(scope="session")
def shared_data():
    """Real corpora, which are not part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no real corpora beside the checkout")
    return folder
