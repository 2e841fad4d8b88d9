import gc
from importlib.util import find_spec

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

if find_spec("pytest_django"):  # tests/extraction also runs where there is no Django
    pytest_plugins = ["tests.cast"]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The longest first, so that neither core is left to finish one of them alone."""
    longest = ("tests/browser/test_loop", "tests/test_installed", "tests/extraction/joint/")
    items.sort(key=lambda item: not item.nodeid.startswith(longest))


def pytest_collection_finish():
    """As the site does. With torch loaded, each full search for garbage is long."""
    gc.set_threshold(20_000)
    gc.freeze()
