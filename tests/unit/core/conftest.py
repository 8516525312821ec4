import pytest
from fake_host import FakeLinux


@pytest.fixture
def linux(tmp_path):
    return FakeLinux(tmp_path)
