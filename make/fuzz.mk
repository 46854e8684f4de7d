.PHONY: fuzz

FUZZ_SECONDS ?= 600

fuzz: $(INSTALLED)  ## Give each reader damaged files for FUZZ_SECONDS of CPU time
	$(BIN)/python scripts/fuzz_readers.py --seconds $(FUZZ_SECONDS)
