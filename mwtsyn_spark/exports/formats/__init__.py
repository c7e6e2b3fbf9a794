"""Each module here is a `--format` of its name, and has `write(request: Request) -> Exported`.

They are found, not imported, so that the command line can list them and still start at once.
"""

import pkgutil

FORMATS = {module.name.replace("_", "-"): module.name for module in pkgutil.iter_modules(__path__)}
