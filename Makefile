PYTHON ?= python3
BIN := .venv/bin
WORKERS ?= 4

.PHONY: run test lint format test-image bench test-setup

# `make run ARGS="--port 9000"`
run: .venv/.runtime
	@scripts/system-packages run || true
	@$(BIN)/botharness install-chrome
	@exec $(BIN)/botharness serve $(ARGS)

# `make test ARGS=tests/web`
test: test-setup
	$(MAKE) --jobs 2 lint test-image
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n $(WORKERS) --dist worksteal $(ARGS)

# mypy loads the settings, which must not touch a real home.
lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	BOTHARNESS_HOME=.mypy_cache/home $(BIN)/mypy

format: .venv/.dev
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

test-image: test-setup
	$(BIN)/python tests/image/build.py

bench: test-setup
	$(BIN)/python -m tests.bench $(ARGS)

test-setup: .venv/.dev
	scripts/system-packages test

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one: make PYTHON=python3.11")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || scripts/system-packages venv
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet 'pip>=25.1'

.venv/.runtime: pyproject.toml requirements.txt | $(BIN)/pip
	PYTHONWARNINGS=ignore $(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.dev: .venv/.runtime
	$(BIN)/pip install --quiet --group dev
	@touch $@
