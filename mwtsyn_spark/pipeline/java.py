"""The Java runtime under Spark: finding one, and launching it without its chatter."""

import os
import re
import subprocess
import sys
import threading
from collections.abc import Mapping
from pathlib import Path

from pyspark import SparkConf, SparkContext
from pyspark.java_gateway import launch_gateway

from mwtsyn_spark.errors import InputError

PREFIX = Path(sys.prefix, "java")
"""Where `make setup` installs a runtime if the machine has none."""
BUNDLED = PREFIX / "lib" / "jvm"

_OLDEST = 17
# Printed before any logging configuration applies.
_CHATTER = re.compile(
    r"WARNING: (Using incubator modules|package sun\.security\.action)"
    r"|Setting (default|Spark) log level|To adjust logging level|\s*$"
)


def require_java() -> None:
    if BUNDLED.is_dir():
        os.environ["JAVA_HOME"] = str(BUNDLED)
    home = os.environ.get("JAVA_HOME")
    program = os.path.join(home, "bin", "java") if home else "java"
    try:
        banner = subprocess.run([program, "-version"], capture_output=True, text=True).stderr
    except OSError:
        banner = ""
    version = re.search(r'version "((\d+)[^"]*)"', banner)
    if not version or int(version[2]) < _OLDEST:
        found = f"{program} is version {version[1]}" if version else f"{program} was not found"
        raise InputError(
            f"Spark needs Java {_OLDEST} or later, and {found}. "
            "Install it, and put it on PATH or set JAVA_HOME."
        )


def launch(settings: Mapping[str, str]) -> None:
    """Start the JVM that the next session will use. Its errors pass through `sys.stderr`."""
    if SparkContext._gateway:
        return
    require_java()
    conf = SparkConf().setAll(list(settings.items()))
    # The relay starts first, so that a JVM which fails to start still says why.
    reader, writer = os.pipe()
    threading.Thread(target=_relay, args=[reader], daemon=True).start()
    with open(writer, "wb") as errors:
        SparkContext._ensure_initialized(gateway=launch_gateway(conf, {"stderr": errors}))


def _relay(pipe: int) -> None:
    with open(pipe, encoding="utf-8", errors="replace") as lines:
        for line in lines:
            if not _CHATTER.match(line):
                sys.stderr.write(line)
