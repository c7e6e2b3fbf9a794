"""URIs, against servers that the tests start on loopback."""

import asyncio
import gzip
import json
import threading
from pathlib import Path

import asyncssh
import pytest
import samples
from crawls import rankings
from moto.server import ThreadedMotoServer
from pyarrow import fs

import mwtsyn_spark
from mwtsyn_spark.commands.summary import describe
from mwtsyn_spark.config import ReadingConfig
from mwtsyn_spark.corpus.reading import FileReader
from mwtsyn_spark.corpus.sources import list_files
from mwtsyn_spark.io import hadoop, locations
from mwtsyn_spark.io.errors import InputError

PASSWORD = "not-for-manifests"


@pytest.fixture
def sftp(tmp_path):
    """A file system that only Hadoop can reach, serving `tmp_path`."""

    class Server(asyncssh.SSHServer):
        def password_auth_supported(self):
            return True

        def validate_password(self, username, password):
            return password == PASSWORD

    async def listen():
        return await asyncssh.listen(
            "127.0.0.1",
            0,
            server_factory=Server,
            server_host_keys=[asyncssh.generate_private_key("ecdsa-sha2-nistp256")],
            sftp_factory=lambda channel: asyncssh.SFTPServer(channel, chroot=bytes(tmp_path)),
        )

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(listen())
    threading.Thread(target=loop.run_forever, daemon=True).start()
    yield f"127.0.0.1:{server.get_port()}"
    loop.call_soon_threadsafe(server.close)


def test_a_job_on_a_hadoop_file_system(spark, sftp, tmp_path, english_run):
    settings = spark.sparkContext._jsc.hadoopConfiguration()
    settings.set("fs.sftp.impl", "org.apache.hadoop.fs.sftp.SFTPFileSystem")
    samples.write_corpus(tmp_path / "in", samples.english())
    first = tmp_path / "in" / "part-0.txt"
    (tmp_path / "in" / "_é [0].gz").write_bytes(gzip.compress(first.read_bytes()))
    first.unlink()
    samples.write_pairs(tmp_path / "pairs.tsv", samples.ENGLISH_SYNONYMS)
    root = f"sftp://me:{PASSWORD}@{sftp}"

    def run():
        return mwtsyn_spark.run(
            f"{root}/in",
            f"{root}/in/out",
            references=f"{root}/pairs.tsv",
            methods="full-comp-sg",
            settings=samples.QUICK,
            spark=spark,
        )

    remote = run()
    assert rankings(remote) == rankings(english_run)
    assert run().unchanged
    assert json.loads((tmp_path / "in/out/latest.json").read_text()) == remote.manifest
    examples = str(remote.read("terms", ["examples"]).to_pylist())
    assert f"sftp://{sftp}/in/_é [0].gz" in examples
    notes = [file.read_text() for file in tmp_path.rglob("*.json")]
    assert PASSWORD not in "".join([*notes, examples, describe(remote)])


@pytest.fixture
def bucket(monkeypatch):
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    for name, value in {
        "ENDPOINT_URL": endpoint,
        "REGION": "us-east-1",
        "ACCESS_KEY_ID": "test",
        "SECRET_ACCESS_KEY": PASSWORD,
        "EC2_METADATA_DISABLED": "true",
    }.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    monkeypatch.setattr(hadoop, "driver", None)
    keys = {"access_key": "test", "secret_key": PASSWORD, "region": "us-east-1"}
    system = fs.S3FileSystem(endpoint_override=endpoint, allow_bucket_creation=True, **keys)
    system.create_dir("bucket")
    yield "s3a://bucket"
    server.stop()


def test_s3_without_a_jvm(bucket, english_run):
    for name in ("a/1.txt", "a/é 2.txt", "b/3.txt", "a/4.csv"):
        locations.write(f"{bucket}/in/{name}", b"The rotor turns.")
    files = list_files([f"{bucket}/in/a*/*.txt"], "/nowhere")
    assert [file.name for file in files] == [f"{bucket}/in/a/1.txt", f"{bucket}/in/a/é 2.txt"]
    assert next(iter(FileReader(files[1], "en", ReadingConfig())))[1].text == "The rotor turns."

    for name in (".aws/credentials", "_temporary/0/part", "x.bak"):
        locations.write(f"{bucket}/in/{name}", b"The key turns.")
    skipped = [file.name for file in list_files([f"{bucket}/in"], "/nowhere") if file.skipped]
    assert skipped == [f"{bucket}/in/{name}" for name in (".aws", "_temporary", "x.bak")]

    locations.write(f"{bucket}/paths", b"in/a.wet\n")
    versions = set()
    for content in (b"first", b"and second"):
        locations.write(f"{bucket}/in/a.wet", content)
        versions.add(list_files([f"{bucket}/paths"], "/nowhere", bucket)[0].version)
    assert len(versions) == 2

    output = Path(english_run.output)
    for file in [output / "latest.json", *output.glob("tables/*/*/*.parquet")]:
        locations.write(f"{bucket}/out/{file.relative_to(output)}", file.read_bytes())
    found = mwtsyn_spark.lookup(f"{bucket}/out", ["wind farm"])
    assert found == mwtsyn_spark.lookup(output, ["wind farm"])


def test_a_scheme_that_nothing_knows(spark, english_corpus, tmp_path):
    with pytest.raises(InputError, match="no connector that can write to nosuch://"):
        mwtsyn_spark.run(english_corpus, "nosuch://a/b", methods="full-comp-sg", spark=spark)
    with pytest.raises(InputError, match="Cannot reach nosuch://a/b"):
        mwtsyn_spark.run("nosuch://a/b", tmp_path, methods="full-comp-sg", spark=spark)
