.PHONY: test-engine
test-engine: $(INSTALLED) chromium  ## Test both engines, on a throwaway OpenSearch or on WORDPRINT_TEST_ENGINE
	WORDPRINT_TEST_BROWSER=1 scripts/opensearch.sh with $(BIN)/python -m pytest \
		tests/engines tests/archive/test_decisions_on_clusters.py tests/review/test_cluster.py
