# CORPUS is a folder with archive.jsonl.gz and test.jsonl.gz.
CORPUS ?= ../shared/data/changelog

.PHONY: bench bench-speed bench-scale

bench: bench-speed bench-scale

bench-speed bench-scale: bench-%: $(VENV)/bench-installed
	$(BIN)/python benchmarks/$*.py $(CORPUS)

$(VENV)/bench-installed: $(INSTALLED)
	$(BIN)/pip install --quiet --editable ".[bench]"
	touch $@
