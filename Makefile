PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/installed

.PHONY: demo test lint

demo: $(INSTALLED)
	$(BIN)/wordprint index examples/night-desk --show "Night Desk" --archive build/demo
	$(BIN)/wordprint identify examples/2024-03-22-weather.srt --show "Night Desk" --archive build/demo --top 2

test: $(INSTALLED)
	$(BIN)/pytest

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
