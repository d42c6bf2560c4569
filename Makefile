# Needs only Python 3.11 or newer. Everything is installed into .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: quick setup test lint lock pipeline monitoring

quick: $(INSTALLED)
	$(BIN)/sc2academy train quick --out runs/quick

setup: $(INSTALLED)

test: $(INSTALLED)
	$(BIN)/pytest -n 2 -m "not slow"

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# After a change to the standard curriculum or to the pipeline's definition.
pipeline:
	$(BIN)/sc2academy compile standard --to pipeline/pipeline.yaml --force

# After a change to the dashboard's panels or to the alerts.
monitoring:
	$(BIN)/python -m k8s.monitoring.generate

# Keeps the locked versions that still fit. To move one: make lock UPGRADE="-P numba"
LOCK := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
lock:
	$(LOCK) $(UPGRADE) --extra s3 -o requirements.lock
	$(LOCK) $(UPGRADE) --extra dev -c requirements.lock -o requirements-dev.lock

$(INSTALLED): pyproject.toml requirements-dev.lock
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	test -x $(BIN)/uv || $(BIN)/python -m pip install --quiet $$(grep '^uv==' requirements-dev.lock)
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements-dev.lock -e .
	touch $@
