"""A parley, from a `ParleyView` to a request, and from the reply to a `Retort`."""
