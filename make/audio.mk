# The audio extra takes 7 GB, so it has an environment of its own. The tests also need ffmpeg.
AUDIO_VENV ?= build/audio-venv

.PHONY: test-audio bench-audio

test-audio: $(AUDIO_VENV)/installed
	WORDPRINT_TEST_AUDIO=1 PYTHONDONTWRITEBYTECODE= $(AUDIO_VENV)/bin/python -m pytest tests/acoustic

bench-audio: $(AUDIO_VENV)/installed
	PYTHONPATH=. $(AUDIO_VENV)/bin/python benchmarks/audio.py

# The install is a user's; wordprint itself is then taken out, so that only the working tree is tested.
# Only the modules that the tests import get compiled, which is a small part of the whole.
$(AUDIO_VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(AUDIO_VENV)
	$(AUDIO_VENV)/bin/python -m pip install --quiet --no-compile ".[audio]" hypothesis pytest
	$(AUDIO_VENV)/bin/python -m pip uninstall --quiet --yes wordprint
	touch $@
