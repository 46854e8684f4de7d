.PHONY: test-engine
test-engine: $(INSTALLED)  ## Test both engines, on a throwaway OpenSearch or on WORDPRINT_TEST_ENGINE
	scripts/opensearch.sh with $(BIN)/python -m pytest tests/engines tests/archive/test_decisions_on_clusters.py
