# RHEL 9 and its kin ship SQLite 3.34, the oldest that wordprint supports.
OLD_SQLITE := $(CURDIR)/build/sqlite-3.34

.PHONY: test-sqlite

# Python's own SQLite is loaded second, for the newer functions that Python links to and wordprint never calls.
test-sqlite: $(INSTALLED) $(OLD_SQLITE)  ## Test the archive on the oldest SQLite
	own=$$(ldd "$$($(BIN)/python -c 'import _sqlite3; print(_sqlite3.__file__)')" | awk '/libsqlite3/ {print $$3}'); \
	export LD_PRELOAD="$(OLD_SQLITE)/lib/libsqlite3.so.0 $$own"; \
	$(BIN)/python -c 'import sqlite3; assert sqlite3.sqlite_version == "3.34.0", sqlite3.sqlite_version' && \
	$(BIN)/python -m pytest tests/archive tests/faults/test_damaged_store.py tests/crossmedia/news/test_storing_articles.py

$(OLD_SQLITE):
	micromamba create --quiet --yes --prefix $@ --channel conda-forge sqlite=3.34.0
