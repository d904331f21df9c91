"""Serving models on vLLM: the plan, the files that carry it out, and what a failed start's log means."""
