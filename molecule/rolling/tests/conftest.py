import pytest
import yaml


@pytest.fixture
def baseline(tmp_path):
    """Writes a baseline that extends the lab's, and gives the option that names it."""

    def write(**tiers):
        (tmp_path / "baseline.yml").write_text(yaml.safe_dump({"extends": "oltp", **tiers}))
        return f"--baseline={tmp_path}/baseline.yml"

    return write
