"""Proofs as text, JUnit XML and HTML."""
