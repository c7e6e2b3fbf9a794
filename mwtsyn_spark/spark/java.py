"""The Java runtime under Spark: finding one, and launching it without its chatter."""

import glob
import locale
import os
import re
import subprocess
import sys
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pyspark import SparkConf, SparkContext
from pyspark.java_gateway import launch_gateway

from mwtsyn_spark.io import locations
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.io.masking import public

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


def require_locale(output: locations.Location, *others: locations.Location | None) -> None:
    """With no locale, as under cron, spark-submit turns each accent of an argument into "??"."""
    garbled = [
        name
        for name in map(str, filter(None, others))
        if "??" in name and not glob.glob(name, recursive=True) and locations.is_local(name)
    ]
    folder = locations.absolute(output)
    if "??" in folder or (locations.is_local(folder) and not folder.isascii()):
        garbled.append(folder)
    if garbled and "PYSPARK_GATEWAY_PORT" in os.environ:
        SparkContext._ensure_initialized()
        jvm: Any = SparkContext._jvm
        if jvm.System.getProperty("sun.jnu.encoding") != "UTF-8":
            raise InputError(
                f"spark-submit cannot keep the accents of {garbled[0]} in this "
                "locale. Put LC_ALL=C.UTF-8 before the command."
            )


def launch(settings: Mapping[str, str]) -> None:
    """Start the JVM that the next session will use. Its errors pass through `sys.stderr`."""
    if SparkContext._gateway:
        return
    require_java()
    if sys.flags.utf8_mode and locale.getencoding() != "UTF-8":  # else it cannot name "résultats"
        os.environ["LC_ALL"] = "C.UTF-8"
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
                sys.stderr.write(public(line))
