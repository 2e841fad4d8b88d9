PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
CATALOGUE := annotator/locale/zh_Hans/LC_MESSAGES/django.po
# Checks load the settings, which must not touch the developer's own site.
SCRATCH := TRIPLELOOM_HOME=.venv/scratch-home
PYTEST := $(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

.PHONY: install demo test test-postgresql lint messages

install: $(INSTALLED)

# Installing also compiles the translations.
$(INSTALLED): pyproject.toml constraints.txt $(CATALOGUE)
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev,server]'
	touch $@

demo: install
	$(BIN)/python manage.py demo $(ARGS)

test: install
	$(PYTEST) $(ARGS)

# Starts PostgreSQL and Redis of its own. tests/extraction uses neither.
test-postgresql: install
	$(BIN)/python -m benchmarks.services $(PYTEST) --ignore tests/extraction $(ARGS)

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(SCRATCH) $(BIN)/mypy
	$(BIN)/lint-imports
	$(SCRATCH) $(BIN)/python manage.py makemigrations --check --dry-run

# Collects new interface text into the catalogue. Needs GNU gettext.
messages: install
	$(SCRATCH) $(BIN)/python manage.py makemessages --locale zh_Hans --no-location --no-obsolete \
		--no-wrap --ignore tests --ignore benchmarks --ignore docs
