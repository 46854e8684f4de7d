"""Measuring on named recordings: the identification error rate, the protocols, tuning and reports."""
