import pytest

from tests.cast import load, propose, version
from tests.texts import BEARING, LEAK, PUMP, WRONG


@pytest.fixture
def joint(project):
    return version(project, "joint")


@pytest.fixture
def passage(project, joint):
    load(project, LEAK)
    passage = project.passages.get()
    propose(project, joint, passage, PUMP, WRONG, BEARING)
    return passage
