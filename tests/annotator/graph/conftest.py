import pytest

from tests.cast import make_project


@pytest.fixture
def project(db):
    return make_project("firms", "supplier-network")
