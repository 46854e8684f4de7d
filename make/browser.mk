.PHONY: test-browser chromium

test-browser: $(INSTALLED) chromium  ## Test the review page in real Chromium
	WORDPRINT_TEST_BROWSER=1 $(BIN)/python -m pytest tests/review

chromium:
	@command -v chromium chromium-browser google-chrome >/dev/null && exit; \
	[ "$$(id -u)" = 0 ] || { echo "The browser tests need Chromium on the PATH: install it." >&2; exit 1; }; \
	apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium
