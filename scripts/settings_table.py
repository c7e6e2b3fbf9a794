"""Write the table that ends docs/running.md from the settings' own definitions."""

import json
from pathlib import Path

from mwtsyn_spark.config import settings

PAGE = Path(__file__).parents[1] / "docs" / "running.md"
HEADER = "| Setting | Default | Meaning |\n|---|---|---|\n"


def page() -> str:
    rows = []
    for key, field in settings().items():
        default = "unset" if field.default in (None, ()) else f"`{json.dumps(field.default)}`"
        rows.append(f"| `{key}` | {default} | {field.description} |\n")
    return PAGE.read_text("utf-8").partition(HEADER)[0] + HEADER + "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
