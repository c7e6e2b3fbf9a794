"""What a job in a bare environment must keep, if it is to equal a job in ours."""

import os

# OpenBLAS picks its kernel by the first, and another kernel rounds differently.
_KEPT = ("OPENBLAS_", "JAVA_HOME", "TMPDIR", "HF_")


def machine_settings():
    return {name: value for name, value in os.environ.items() if name.startswith(_KEPT)}
