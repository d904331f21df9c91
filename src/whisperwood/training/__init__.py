"""Data sets and adapters."""
