"""Install conda-forge's OpenJDK into this Python environment, unless a usable Java is at hand."""

import asyncio
import shutil
import sys
from pathlib import Path

from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.spark.java import BUNDLED, PREFIX, require_java


async def install() -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(
        ["conda-forge"], ["openjdk 17.*"], virtual_packages=VirtualPackage.detect()
    )
    try:
        await install(records, PREFIX, show_progress=sys.stderr.isatty())
    except BaseException:
        shutil.rmtree(PREFIX, ignore_errors=True)  # half a runtime would pass for a whole one
        raise
    # spark-submit looks on PATH, where this environment's programs already are.
    link = Path(sys.prefix, "bin", "java")
    link.unlink(missing_ok=True)
    link.symlink_to(BUNDLED / "bin" / "java")


if __name__ == "__main__":
    try:
        require_java()
    except InputError:
        print(f"No usable Java: installing OpenJDK 17 in {PREFIX}", file=sys.stderr)
        asyncio.run(install())
        require_java()
