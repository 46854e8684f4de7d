# CORPUS is a folder with archive.jsonl.gz and test.jsonl.gz.
CORPUS ?= ../shared/data/changelog

.PHONY: bench bench-speed bench-scale bench-together

bench: bench-speed bench-scale bench-together

bench-speed bench-scale bench-together: bench-%: $(VENV)/bench-installed
	$(BIN)/python benchmarks/$*.py $(CORPUS)

$(VENV)/bench-installed: $(INSTALLED)
	$(BIN)/pip install --quiet --editable ".[bench]"
	touch $@
