PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable

.PHONY: quick paper test test-cluster test-install test-kills lint bench gallery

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

bench: .venv-bench/installed
	.venv-bench/bin/python benchmarks/run.py

gallery: paper
	$(BIN)/python docs/refresh_gallery.py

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

# adelie asks for numpy 1, but runs on the numpy 2 that nstar needs; the benchmark checks its answers.
.venv-bench/installed: pyproject.toml constraints.txt benchmarks/peers.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install --quiet --constraint constraints.txt --editable . --requirement benchmarks/peers.txt
	.venv-bench/bin/pip install --quiet --no-deps adelie==1.1.52
	touch $@
