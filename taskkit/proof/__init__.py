"""Probes and verdicts."""
