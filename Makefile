# `make demo` and `make test` need only Python 3.10+, make and a C++17 compiler.
# docs/development.md describes the other targets.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# A process for each core, each with whole files, since a file's tests share dear fixtures.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile
NATIVE := -f tests/native/Makefile
CPP_SOURCES := $(shell find csrc fastsim/_native tests/native -type f \
	\( -name '*.[ch]pp' -o -name '*.inc' \) ! -name _core.cpp)
BINDINGS := $(wildcard fastsim/_native/*.pxi fastsim/_native/*.pyx)

# Libraries are installed without bytecode, which is then cached for the modules that are used.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-pipelines test-address test-thread test-arm test-install test-wheel \
	test-platforms test-oldest test-newest dumps lint benchmark clean
# Else make would delete the marks of installed extras.
.SECONDARY:

demo: $(VENV)/.built
	$(BIN)/fastsim score examples/pairs.tsv

test: $(VENV)/.extra-test
	$(PYTEST) $(ARGS)

test-pipelines: $(VENV)/.extra-test-pipelines
	$(PYTEST) tests/integrations tests/serving $(ARGS)

test-address test-thread test-arm: test-%: dumps
	$(MAKE) $(NATIVE) VARIANT=$* test

test-install: $(VENV)/.extra-package
	$(BIN)/python scripts/check_install.py

test-wheel: $(VENV)/.extra-package
	$(BIN)/python scripts/check_install.py --only wheel

test-platforms: $(VENV)/.extra-package
	$(BIN)/python scripts/check_platforms.py

test-oldest test-newest: test-%: $(VENV)/.extra-package
	$(BIN)/python scripts/check_libraries.py $* $(ARGS)

fuzz-tokenizer fuzz-pairs fuzz-texts fuzz-coverage fuzz-arrays fuzz-values fuzz-languages fuzz-same fuzz-explain: dumps
	$(MAKE) $(NATIVE) $@

fuzz-%: $(VENV)/.extra-test $(VENV)/.extra-fuzz
	$(BIN)/python -m tests.fuzz $* $(FUZZ_FLAGS)

dumps: $(VENV)/.built
	$(BIN)/python -m tests.native.dump_models build/native/dumps

lint: $(VENV)/.extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@$(BIN)/clang-format --dry-run --Werror $(filter-out %.inc,$(CPP_SOURCES))
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python scripts/check_includes.py

benchmark: $(VENV)/.extra-benchmark
	$(BIN)/python -m pytest benchmarks $(ARGS)

clean:
	rm -rf $(VENV) build dist *.egg-info fastsim/_native/_core.cpp fastsim/_native/*.so

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.built: pyproject.toml setup.py $(filter-out tests/%,$(CPP_SOURCES)) $(BINDINGS) | $(BIN)/pip
	@echo "Installing into $(VENV) and compiling the core, which takes a minute or two."
	$(BIN)/pip install --quiet --no-compile --disable-pip-version-check --editable .
	@touch $@

# Installs an extra's libraries alone, since naming the project again would rebuild it.
$(VENV)/.extra-%: pyproject.toml | $(VENV)/.built
	$(BIN)/python scripts/install_extra.py $*
	@touch $@
