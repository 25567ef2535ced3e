import io

import pytest

import olsedu as ols
from olsedu.readers import isolation
from olsedu.readers.typed import labelled


@pytest.fixture(scope="session")
def read():
    """Read the text or bytes of a file."""

    def read(content, **options):
        data = content.encode() if isinstance(content, str) else content
        return ols.read(io.BytesIO(data), **options)

    return read


@pytest.fixture(scope="session")
def to_lists():
    """Convert a table to lists, with None for whatever is missing."""

    def to_lists(table):
        return {name: [v if v == v else None for v in table[name].tolist()] for name in table}

    return to_lists


@pytest.fixture
def disable_subprocess(monkeypatch):
    """Skip the child process, for tests that parse hundreds of files."""

    def parse_directly(format_name, parse, *arguments, preload):
        with isolation.translate_parser_errors(format_name):
            return parse(*arguments)

    monkeypatch.setattr(labelled, "parse_in_subprocess", parse_directly)
