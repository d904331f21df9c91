"""Running and calling language models. This package deals only in text, and knows no rule of the game."""
