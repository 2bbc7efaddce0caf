import pytest
from runs_to_draw import shared_runs


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    return shared_runs(tmp_path_factory.getbasetemp())
