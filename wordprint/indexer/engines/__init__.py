"""The search engines, which all follow `protocol.py`."""
