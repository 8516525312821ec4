import pytest

from ansible_collections.tiertune.stack.plugins.module_utils.host import Host


@pytest.fixture
def machine(tmp_path):
    """Makes a host of files, given as path -> text."""

    def make(files, **options):
        for path, text in files.items():
            file = tmp_path / path.lstrip("/")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        return Host(options, str(tmp_path))

    return make
