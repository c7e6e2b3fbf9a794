import os
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
import samples
from machine import machine_settings

import mwtsyn_spark
from mwtsyn_spark.spark.java import require_java
from mwtsyn_spark.spark.session import start

ROOT = Path(__file__).parents[1]

# The tests' servers are on loopback, whatever proxy the machine has.
os.environ["no_proxy"] = ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy")]))


@pytest.fixture(scope="session")
def spark():
    """One session for all the tests, made as the command makes it."""
    session = start()
    yield session
    session.stop()


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that retries would sleep. Only theirs: a Spark session's threads sleep too."""
    taken = []
    clock = SimpleNamespace(time=time.time, sleep=taken.append)
    monkeypatch.setattr("urllib3.util.retry.time", clock)
    return taken


@pytest.fixture(scope="session")
def shared_data():
    """Real corpora, which are not part of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no real corpora beside the checkout")
    return folder


@pytest.fixture(scope="session")
def english_corpus(tmp_path_factory):
    return samples.write_corpus(tmp_path_factory.mktemp("english"), samples.english())


@pytest.fixture(scope="session")
def french_corpus(tmp_path_factory):
    return samples.write_corpus(tmp_path_factory.mktemp("french"), samples.french())


@pytest.fixture(scope="session")
def english_references(tmp_path_factory):
    file = tmp_path_factory.mktemp("lists") / "synonyms.tsv"
    return samples.write_pairs(file, samples.ENGLISH_SYNONYMS)


@pytest.fixture(scope="session")
def english_run(spark, english_corpus, english_references, tmp_path_factory):
    """A finished `Run`, shared by all. To run again on it, first copy it with `symlinks=True`."""
    return mwtsyn_spark.run(
        english_corpus,
        tmp_path_factory.mktemp("english-run"),
        references=english_references,
        methods="full-comp-sg",
        settings=samples.QUICK,
        spark=spark,
    )


@pytest.fixture(scope="session")
def french_run(spark, french_corpus, tmp_path_factory):
    return mwtsyn_spark.run(
        french_corpus,
        tmp_path_factory.mktemp("french-run"),
        lang="fr",
        methods="full-comp-sg",
        settings=samples.QUICK,
        spark=spark,
    )


@pytest.fixture(scope="session")
def spark_submit():
    """Runs `jobs/VERB.py` through the real spark-submit, in an environment as bare as cron's."""
    require_java()
    programs = Path(sys.executable).parent
    bare = machine_settings() | {
        n: os.environ[n] for n in ("HOME", "PYTHONPATH") if n in os.environ
    }
    bare |= {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "SPARK_LOCAL_IP": "127.0.0.1"}

    def submit(verb, *arguments, options=("--master", "local[2]"), env=None):
        command = [programs / "spark-submit", *options, ROOT / "jobs" / f"{verb}.py", *arguments]
        return subprocess.run(
            list(map(str, command)), env=bare | (env or {}), capture_output=True, text=True
        )

    return submit
