"""The one error that users are expected to meet."""


class InputError(Exception):
    """Bad arguments, configuration or input. The command prints the message and exits with 2."""
