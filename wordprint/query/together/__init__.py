"""Letting the recordings of a batch inform each other: link their labels, and pool the evidence."""
