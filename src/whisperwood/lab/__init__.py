"""Many games, measures and reports."""
