import pytest

from rocequiv._base.errors import InputError
from rocequiv.tables import TableOptions, peek, read_candidates


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file."""

    def save(content, name="table.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save):
    """Read a table from text, and check that peek agrees."""

    def read(content, *, gold=None, require_labels=False, ignore_labels=False, **settings):
        path, options = save(content), TableOptions.from_config(settings)
        found = read_candidates(
            path, options, gold=gold, require_labels=require_labels, ignore_labels=ignore_labels
        )
        layout = peek(path, options)
        assert list(layout.scores.items()) == list(found.directions.items())
        assert list(layout.scores) == list(found.scores)
        assert layout.has_counts == ("f" in found.frame)
        return found

    return read


@pytest.fixture
def refusal(read):
    """The message with which a table is refused."""

    def refusal(content, **settings):
        with pytest.raises(InputError) as caught:
            read(content, require_labels=True, **settings)
        return str(caught.value)

    return refusal
