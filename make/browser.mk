.PHONY: test-browser chromium firefox libreoffice

test-browser: $(INSTALLED) chromium firefox libreoffice  ## Test the review page in real browsers
	WORDPRINT_TEST_BROWSER=1 $(BIN)/python -m pytest tests/review

# The commands of which one will do, and Debian's package for it.
require = @for name in $(1); do command -v $$name >/dev/null && exit; done; \
	[ "$$(id -u)" = 0 ] || { echo "The browser tests need $(firstword $(1)) on the PATH: install it." >&2; exit 1; }; \
	apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(2)

chromium:
	$(call require,chromium chromium-browser google-chrome,chromium)

firefox:
	$(call require,firefox,firefox-esr)

libreoffice:
	$(call require,soffice,libreoffice-writer-nogui)
