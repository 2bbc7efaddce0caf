from types import SimpleNamespace

import pytest
from figure_checks import layout_faults, rendered
from runs_to_draw import shared_runs


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    return shared_runs(tmp_path_factory.getbasetemp())


@pytest.fixture
def look():
    return SimpleNamespace(
        faults=layout_faults,
        texts=lambda figure: [words for words, *_ in rendered(figure)],
        sizes=lambda figure: [text.get_size() for *_, text in rendered(figure)],
    )
