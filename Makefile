# `make demo` and `make test` need only Python 3.10+, make and a C++17 compiler.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
NATIVE_SOURCES := setup.py $(shell find csrc fastsim/_native -type f \
	\( -name '*.[ch]pp' -o -name '*.inc' -o -name '*.pxi' -o -name '*.pyx' \) ! -name _core.cpp)

.PHONY: demo test lint benchmark clean

demo: $(VENV)/.built
	$(BIN)/fastsim score examples/pairs.tsv

test: $(VENV)/.extra-test
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/.extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: $(VENV)/.extra-benchmark
	$(BIN)/python -m pytest benchmarks $(ARGS)

clean:
	rm -rf $(VENV) build dist *.egg-info fastsim/_native/_core.cpp fastsim/_native/*.so

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.built: pyproject.toml $(NATIVE_SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# Installs an extra's libraries alone, since naming the project again would rebuild it.
$(VENV)/.extra-%: pyproject.toml | $(VENV)/.built
	$(BIN)/python scripts/install_extra.py $*
	touch $@
