# Needs Python 3.11 or later, make and a C compiler. Each target sets up what it uses in .venv.

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

CYTHON_SOURCES := $(shell find fastparse -name '*.pyx' -o -name '*.pxd')
HEADERS := $(shell find fastparse -name '*.h')
STUBBED_MODULES := $(subst /,.,$(basename $(shell find fastparse -name '*.pyi')))

.PHONY: example test lint bench sanitize clean

example: $(VENV)/.built
	$(BIN)/fastparse batch examples/replies.jsonl

test: $(VENV)/.built $(VENV)/.group-test
	$(BIN)/pytest $(ARGS)

# cython-lint looks for pycodestyle on PATH.
lint: $(VENV)/.built $(VENV)/.group-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint $(CYTHON_SOURCES)
	$(BIN)/mypy
	$(BIN)/stubtest --allowlist .ci/stubtest-allowlist $(STUBBED_MODULES)

bench: $(VENV)/.built $(VENV)/.group-bench
	$(BIN)/python -m benchmarks $(ARGS)

# Linux and gcc. Dropping the stamp makes the next target rebuild without the sanitizers.
# The interpreter does not free everything at exit, so leak reports would be about it.
sanitize: $(VENV)/.group-test
	rm -f $(VENV)/.built
	FASTPARSE_SANITIZE=1 $(INSTALL) --editable .
	LD_PRELOAD=$$($(CC) -print-file-name=libasan.so) ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc \
		$(BIN)/pytest --capture=sys $(ARGS)

clean:
	rm -rf $(VENV) build dist *.egg-info
	find fastparse -name '*.so' -delete

# Dependency groups came with pip 25.1.
$(VENV)/.created:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Needs Python 3.11 or later: set PYTHON=...")'
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) 'pip>=25.1'
	touch $@

$(VENV)/.built: $(VENV)/.created pyproject.toml setup.py $(CYTHON_SOURCES) $(HEADERS)
	$(INSTALL) --editable .
	touch $@

$(VENV)/.group-%: $(VENV)/.created pyproject.toml
	$(INSTALL) --group $*
	touch $@
