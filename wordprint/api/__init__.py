"""The public Python API, which `wordprint` exports and the commands call."""
