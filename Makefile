# Needs Python 3.11 or later, make and a C compiler. Each target sets up what it uses in .venv.

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

CYTHON_SOURCES := $(shell find fastparse -name '*.pyx' -o -name '*.pxd')
COMPILED_PYTHON := $(wildcard fastparse/_*.py fastparse/_json/*.py) fastparse/batch/replies.py
HEADERS := $(shell find fastparse -name '*.h')
STUBBED_MODULES := $(subst /,.,$(basename $(shell find fastparse -name '*.pyi')))
# What runs compiled code in the test's own process.
CORE_TESTS := $(filter-out tests/test_cli% tests/test_leaks.py,$(wildcard tests/test_*.py)) \
	tests/batch/test_batch_codecs.py tests/batch/test_batch_outlines.py tests/batch/test_batch_shapes.py

SECONDS = 60
TARGETS = json_values markup stream records

.PHONY: example test lint bench sanitize fuzz clean

example: $(VENV)/.built
	$(BIN)/fastparse batch examples/replies.jsonl

test: $(VENV)/.built $(VENV)/.group-test
	FASTPARSE_TEST_ALL=1 $(BIN)/pytest $(ARGS)

# cython-lint looks for pycodestyle on PATH.
lint: $(VENV)/.built $(VENV)/.group-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint $(CYTHON_SOURCES)
	$(BIN)/mypy
	$(BIN)/stubtest --allowlist .ci/stubtest-allowlist $(STUBBED_MODULES)

bench: $(VENV)/.built $(VENV)/.group-bench
	$(BIN)/python -m benchmarks $(ARGS)

# Linux. Each instrumented build has a folder of its own under build/, and leaves the ordinary one alone.
# The interpreter does not free everything at exit, so leak reports would be about it: see tests/test_leaks.py.
# --confcutdir: the top conftest.py would put the ordinary build first on the path.
INSTRUMENT = FASTPARSE_SANITIZE=1 $(BIN)/python setup.py --quiet build --build-base build/$@ --build-lib build/$@/lib
INSTRUMENTED = FASTPARSE_SANITIZE=1 ASAN_OPTIONS=detect_leaks=0 UBSAN_OPTIONS=print_stacktrace=1 PYTHONMALLOC=malloc \
	PYTEST_ADDOPTS="--confcutdir=$(CURDIR)/tests --capture=sys" PYTHONSAFEPATH=1 PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 \
	PYTHONPATH=$(CURDIR)/build/$@/lib:$(CURDIR)/tests:$(CURDIR)/tests/batch:$(CURDIR)

# Needs gcc. tests/test_interface.py repeats the scanners' tests at each lower vector level.
sanitize: $(VENV)/.built $(VENV)/.group-sanitize
	CC=gcc $(INSTRUMENT)
	$(INSTRUMENTED) LD_PRELOAD=$$(gcc -print-file-name=libasan.so) $(BIN)/pytest -q $(CORE_TESTS) $(ARGS)

# Needs clang. ARGS goes to libFuzzer: the name of a saved input replays it.
fuzz: $(VENV)/.built $(VENV)/.group-fuzz
	CC=clang CFLAGS=-fsanitize=fuzzer-no-link $(INSTRUMENT)
	runtime=$$($(BIN)/python -c 'import atheris; print(atheris.path())')/asan_with_fuzzer.so; \
	for target in $(TARGETS); do \
		$(INSTRUMENTED) LD_PRELOAD=$$runtime $(BIN)/python -m fuzz $$target -max_total_time=$(SECONDS) $(ARGS) || exit; \
	done

clean:
	rm -rf $(VENV) build dist *.egg-info
	find fastparse -name '*.so' -delete

# Dependency groups came with pip 25.1.
$(VENV)/.created:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Needs Python 3.11 or later: set PYTHON=...")'
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) 'pip>=25.1'
	touch $@

$(VENV)/.built: $(VENV)/.created pyproject.toml setup.py $(CYTHON_SOURCES) $(COMPILED_PYTHON) $(HEADERS)
	$(INSTALL) --editable .
	touch $@

$(VENV)/.group-%: $(VENV)/.created pyproject.toml
	$(INSTALL) --group $*
	touch $@
