"""The error for a failure that the user can fix."""


class BadInputError(Exception):
    """The message must name the cause, since commands print it with no traceback, and exit with 2."""


def how_to_add(extra: str) -> str:
    return f'in the project\'s folder, run: pip install ".[{extra}]" (or: uv tool install ".[{extra}]")'
