import pytest

import bclone
from bclone.traces.reader import read


@pytest.fixture
def reading(tmp_path):
    def write_and_read(content, name="file.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(tmp_path / name, bclone.ImportSettings(**options))

    return write_and_read
