"""The one kind of failure that is the user's to mend."""


class BadInputError(Exception):
    """Its message names the cause. Commands print it alone and exit with 2."""
