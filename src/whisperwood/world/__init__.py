"""The rules: a deterministic function of seed, rules, moves and decisions, with no I/O in play."""
