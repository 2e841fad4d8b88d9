from importlib.util import find_spec

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

if find_spec("pytest_django"):  # tests/extraction also runs where there is no Django
    pytest_plugins = ["tests.cast"]
