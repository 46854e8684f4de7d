.PHONY: test-kills
test-kills: $(INSTALLED)  ## Kill index, confirm and wikipedia at 100 random moments each
	WORDPRINT_TEST_KILLS=100 $(BIN)/python -m pytest tests/faults/test_kills.py
