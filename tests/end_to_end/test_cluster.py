"""Executors in processes of their own, on loopback."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pyspark
import pytest
import samples
from crawls import rankings
from machine import machine_settings

from mwtsyn_spark.spark.java import require_java
from mwtsyn_spark.store.runs import Run

ROOT = Path(__file__).parents[2]
SPARK = Path(pyspark.__file__).parent
OPTIONS = ["--conf=spark.ui.enabled=false", "--conf=spark.sql.shuffle.partitions=4"]
OPTIONS += ["--conf=spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1"]


@pytest.fixture
def arguments(english_corpus, english_references, tmp_path):
    require_java()
    settings = [f"--set={key}={value}" for key, value in samples.QUICK.items()]
    files = [english_corpus, "--references", english_references, "--output", tmp_path / "out"]
    return [*files, "--methods=full-comp-sg", *settings]


def spark_home(folder):
    """A cluster's workers write their logs in it."""
    folder.mkdir()
    for name in ("bin", "jars", "python"):
        (folder / name).symlink_to(SPARK / name)
    (folder / "RELEASE").touch()
    return {"SPARK_HOME": str(folder), "SPARK_LOCAL_IP": "127.0.0.1", "SPARK_SCALA_VERSION": "2.13"}


def executors(driver):
    for child in psutil.Process(driver).children():
        with suppress(psutil.NoSuchProcess):  # the launcher's helpers end, or linger as zombies
            if "--executor-id" in child.cmdline():
                yield child


def test_losing_an_executor_changes_nothing(arguments, english_run, tmp_path):
    environment = os.environ | spark_home(tmp_path / "spark") | {"PYSPARK_PYTHON": sys.executable}
    command = [SPARK / "bin" / "spark-submit", "--master", "local-cluster[2,1,1024]", *OPTIONS]
    command += [ROOT / "jobs" / "run.py", *arguments]
    log = []
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=environment, **pipes) as job:
        for line in job.stdout:
            log.append(line)
            if line == "vectors_sg: started\n":
                next(executors(job.pid)).kill()
    assert job.returncode == 0, "".join(log)
    assert any("Lost executor" in line for line in log)
    assert rankings(Run.open(tmp_path / "out")) == rankings(english_run)


@pytest.mark.skipif("PACKED" not in os.environ, reason="`make check-pack` builds the archive first")
def test_the_packed_environment_under_a_standalone_master(arguments, english_run, tmp_path):
    archive, unpacked = os.environ["PACKED"], tmp_path / "driver"
    unpacked.mkdir()
    subprocess.run(["tar", "-xzf", archive, "-C", unpacked], check=True)
    # Neither the checkout nor this test's Python is within reach.
    environment = spark_home(tmp_path / "spark") | {"PATH": os.defpath, "HOME": str(tmp_path)}
    environment |= machine_settings()
    environment["SPARK_MASTER_OPTS"] = "-Dspark.master.rest.enabled=false"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    master = f"spark://127.0.0.1:{port}"
    daemons = {
        "master.Master": ["--port", str(port)],
        "worker.Worker": ["--cores", "1", "--memory", "1g", master],
    }
    with ExitStack() as stack:
        for name, options in daemons.items():
            command = [SPARK / "bin" / "spark-class", f"org.apache.spark.deploy.{name}"]
            command += ["--host", "127.0.0.1", "--webui-port", "0", *options]
            daemon = subprocess.Popen(command, env=environment, cwd=tmp_path)
            stack.enter_context(daemon)
            stack.callback(daemon.terminate)
        environment["PYSPARK_DRIVER_PYTHON"] = str(unpacked / "bin" / "python")
        environment["PYSPARK_PYTHON"] = "./environment/bin/python"
        command = [SPARK / "bin" / "spark-submit", "--master", master, *OPTIONS]
        command += ["--archives", f"{archive}#environment", unpacked / "jobs" / "run.py"]
        subprocess.run([*command, *arguments], env=environment, cwd=tmp_path, check=True)
    assert rankings(Run.open(tmp_path / "out")) == rankings(english_run)
