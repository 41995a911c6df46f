PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable

.PHONY: quick paper test test-cluster test-install test-kills lint

quick paper: .venv/installed
	$(BIN)/nstar reproduce --scale $@

test: .venv/installed
	$(BIN)/pytest -q -n 2

# Needs root on Debian.
test-cluster: .venv/installed
	tests/workflow/with-slurm.sh $(BIN)/pytest -q -m slow tests/workflow/test_slurm.py

# Installs the last commit, not the files as they stand.
test-install: .venv/installed
	$(BIN)/pytest -q -n 2 -m slow tests/workflow/test_installation.py

test-kills: .venv/installed
	$(BIN)/pytest -q -n 2 -m slow tests/workflow/test_crashes.py

lint: .venv/installed
	$(INSTALL) '.[lint]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) '.[test]'
	touch $@
