import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def samples():
    """Real files and command output from elsewhere, which cannot be part of this repository."""
    if not os.environ.get("TIERTUNE_SAMPLES"):
        pytest.skip("TIERTUNE_SAMPLES does not name a folder of samples")
    return Path(os.environ["TIERTUNE_SAMPLES"])
