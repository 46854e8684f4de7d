PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/installed

.PHONY: demo test test-package lint

demo: $(INSTALLED)
	$(BIN)/wordprint identify examples/unnamed --metadata examples/feed.xml --top 1 --together

test: $(INSTALLED)
	$(BIN)/pytest

test-package: $(INSTALLED)
	WORDPRINT_TEST_PACKAGE=1 $(BIN)/pytest tests/test_package.py

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

include $(wildcard make/*.mk)
