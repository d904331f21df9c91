"""The small steps of thinking: read, weigh and say. Each has a prompt in both forms, a grammar and a parser.

The terse prompts are those that the shipped adapters were trained on. Changing one means training again.
"""
