"""From a creature's View to its Decision."""
