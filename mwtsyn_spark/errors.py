"""The one error that users are expected to meet."""


class JobError(RuntimeError):
    """Part of a job failed, and the message says which. The command exits with 1."""


class InputError(Exception):
    """Bad arguments, configuration or input. The command prints the message and exits with 2."""
