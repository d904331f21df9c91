"""Text in, text out. Knows nothing of the wood."""
