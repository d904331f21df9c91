"""What happened in a saved game, and why, read from its days and their record of what was said."""
