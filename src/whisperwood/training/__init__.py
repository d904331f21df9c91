"""Teaching a model to play: the lessons, the trainer, and the probe that measures the result."""
