"""The parts of scripts/fuzz_readers.py."""
