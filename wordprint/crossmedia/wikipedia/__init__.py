"""Getting biographies: from Wikipedia's API, from its dumps and from files."""
