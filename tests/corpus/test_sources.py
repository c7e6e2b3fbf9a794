import gzip
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import crawls
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from mwtsyn_spark.config import ReadingConfig
from mwtsyn_spark.corpus.reading import FileReader
from mwtsyn_spark.corpus.sources import list_files
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.thesaurus import decisions


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("The rotor turns.")


def outcomes(folder, *inputs, output="/nowhere", base_url=None):
    """Each file's first paragraph, or why it has none."""
    found = {}
    for file in list_files(inputs or [folder], str(output), base_url):
        rows = [row for rows in FileReader(file, "en", ReadingConfig()) for row in rows]
        found[file.name.removeprefix(f"{folder}/")] = next(
            row.text or row.reason for row in rows if row.text or row.reason
        )
    return found


def test_any_name_is_read(tmp_path):
    names = ["_under", "éolienne 1.txt", "a[1].txt", "12:30.txt", "50%?.txt", "a/b/c"]
    write(tmp_path, *names, os.fsdecode(b"caf\xe9"))
    assert outcomes(tmp_path) == dict.fromkeys([*names, "caf\\xe9"], "The rotor turns.")
    assert list(outcomes(tmp_path, tmp_path / "a[1].txt")) == ["a[1].txt"]
    assert list(outcomes(tmp_path, f"{tmp_path}/**/c", f"file://{tmp_path}/a")) == ["a/b/c"]


def test_links_are_followed_and_nothing_is_silent(tmp_path):
    write(tmp_path, "elsewhere/a", "in/.git/HEAD")
    folder = tmp_path / "in"
    (folder / "folder").symlink_to("../elsewhere")
    (folder / "loop").symlink_to(".")
    (folder / "dangling").symlink_to("gone")
    os.mkfifo(folder / "pipe")
    assert outcomes(folder) == {
        ".git": "hidden file or folder",
        "dangling": "unreadable file",
        "folder/a": "The rotor turns.",
        "pipe": "not a regular file",
    }


def test_the_output_is_not_corpus(tmp_path):
    write(tmp_path, "in/a", "in/out/tables/t", "in/out/report.html", "in/output.txt")
    (tmp_path / "alias").symlink_to("in/out")
    assert list(outcomes(tmp_path / "in", output=tmp_path / "alias")) == ["a", "output.txt"]
    write(tmp_path, "out/corpus/a", "out/tables/t", "out/latest.json", "out/b")
    assert list(outcomes(tmp_path / "out", output=tmp_path / "out")) == ["b", "corpus/a"]


def test_our_decisions_and_training_are_not_corpus_but_the_users_are(tmp_path):
    write(tmp_path, "train.json", "runs/r/manifest.json", "decisions/appeal.txt")
    decisions.store(str(tmp_path), [])
    (tmp_path / "train").symlink_to("runs/r")
    assert list(outcomes(tmp_path, output=tmp_path)) == ["decisions/appeal.txt"]
    (tmp_path / "train").unlink()
    write(tmp_path, "train/a")
    assert list(outcomes(tmp_path, output=tmp_path)) == ["decisions/appeal.txt", "train/a"]


def test_missing_and_empty(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        list_files([tmp_path / "*.txt"], "/nowhere")
    with pytest.raises(InputError, match="no files"):
        list_files([tmp_path], "/nowhere")


@pytest.fixture
def server(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_path_list(tmp_path, server):
    (tmp_path / "a.warc.wet.gz").write_bytes(crawls.conversion("http://a.test/", "Wind."))
    paths = tmp_path / "wet.paths.gz"
    paths.write_bytes(gzip.compress(b"\xef\xbb\xbfa.warc.wet.gz\r\n\r\ngone.warc.wet.gz\r\n"))
    expected = {"a.warc.wet.gz": "Wind.", "gone.warc.wet.gz": "unreadable file"}
    assert outcomes(server, paths, base_url=f"{server}/") == expected
    assert outcomes(server, f"{server}/wet.paths.gz", base_url=server) == expected
    assert outcomes(tmp_path, paths, base_url=str(tmp_path)) == expected
    with pytest.raises(InputError, match="--base-url"):
        list_files([paths], "/nowhere")


def test_an_archive_in_place_of_a_list_and_no_signature_in_its_name(tmp_path, server):
    (tmp_path / "a.wet.gz").write_bytes(crawls.conversion("http://a.test/", "Wind."))
    signed = f"{server}/a.wet.gz?Signature=secret"
    assert outcomes(server, signed, base_url=server) == {"a.wet.gz": "Wind."}


def test_files_that_differ_only_in_their_query(tmp_path, server):
    write(tmp_path, "dl")
    files = list_files([f"{server}/dl?id={n}" for n in (1, 2, 1)], "/nowhere")
    assert [file.name for file in files] == [f"{server}/dl"] * 2
    readers = [FileReader(file, "en", ReadingConfig()) for file in files]
    first, second = ({row.id for rows in reader for row in rows} for reader in readers)
    assert first.isdisjoint(second)
    assert files[0].version != files[1].version
    assert readers[0].outcome.digest != readers[1].outcome.digest


@pytest.mark.parametrize("header", ["ETag", "Last-Modified", "Content-Length", "Server"])
def test_a_url_is_versioned_by_what_its_server_says(server, monkeypatch, header):
    def version(value):
        def answer(handler):
            handler.send_response_only(200)
            handler.send_header(header, value)
            handler.end_headers()

        monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", answer)
        return list_files([f"{server}/a.txt"], "/nowhere")[0].version

    assert version("1") != version("2")
    assert (version("1") == version("1")) == (header != "Server")


def test_a_missing_url_is_reported_by_reading(server):
    assert outcomes(server, f"{server}/gone") == {"gone": "unreadable file"}


def test_parquet_on_the_web(tmp_path, server):
    pq.write_table(pa.table({"text": ["Wind."]}), tmp_path / "a.parquet")
    assert outcomes(server, f"{server}/a.parquet") == {"a.parquet": "Wind."}
