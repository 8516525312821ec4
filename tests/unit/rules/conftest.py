import pytest


@pytest.fixture
def written(tmp_path):
    def write(text, name="site.yml"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write
