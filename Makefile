PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/installed

.PHONY: demo test test-package lint

demo: $(INSTALLED)
	$(BIN)/wordprint identify examples/unnamed --metadata examples/feed.xml --top 1
	$(BIN)/wordprint index examples/night-desk --show "Night Desk" --archive build/demo
	$(BIN)/wordprint identify examples/2024-03-22-weather.srt --show "Night Desk" --archive build/demo --top 2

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
