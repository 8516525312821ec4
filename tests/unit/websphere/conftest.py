import pytest
from standins.websphere.cell import Cell


@pytest.fixture
def alone(tmp_path):
    cell = Cell(tmp_path)
    yield cell
    cell.stop()


@pytest.fixture
def cluster(tmp_path):
    cell = Cell(tmp_path, ["clone1", "clone2"])
    yield cell
    cell.stop()
