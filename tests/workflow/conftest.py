import pytest
from toy import CONFIG, Toy


@pytest.fixture(scope="session")
def clean(tmp_path_factory):
    """An undisturbed run on one core. Tests only read it."""
    toy = Toy.create(tmp_path_factory.mktemp("clean"))
    toy.run(CONFIG, "--cores", "1")
    return toy


@pytest.fixture
def finished(clean, tmp_path):
    return clean.copy(tmp_path)


@pytest.fixture
def fresh(tmp_path):
    return Toy.create(tmp_path)
