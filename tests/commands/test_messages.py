"""Whatever goes wrong is one line, with no secret in it."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import samples
from made_runs import WIND, publish, write_decisions
from servers import send, serving

import mwtsyn_spark
from mwtsyn_spark.cli import main

READERS = ["lookup OUT mast", "diff OUT", "report OUT --to=TO", "export OUT --format=solr --to=TO"]
RUN = "run absent --output=OUT --methods=full-comp-sg"


@pytest.fixture
def run(tmp_path):
    publish(tmp_path / "out", WIND[:1])
    decisions = write_decisions(tmp_path / "d.csv", "mast,tower,accept")
    return publish(tmp_path / "out", decisions=decisions)


@pytest.fixture
def refusal(tmp_path, capsys, pauses):
    def refused(command, out=tmp_path / "out"):
        capsys.readouterr()
        status = main(command.replace("TO", f"{tmp_path}/to").replace("OUT", str(out)).split())
        printed = capsys.readouterr()
        assert (status, printed.out, printed.err.count("\n")) == (2, "", 1), printed.err
        assert not (tmp_path / "to").exists()
        return printed.err

    return refused


def cut(folder):
    part = next(folder.glob("*.parquet"))
    part.write_bytes(part.read_bytes()[:-9])


def blank(folder):
    part = next(folder.glob("*.parquet"))
    part.write_bytes(bytes(part.stat().st_size))


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize("damage", [cut, blank, shutil.rmtree])
def test_a_damaged_table(run, refusal, command, damage):
    damage(Path(run.path("candidates")))
    assert "`mwtsyn run` on this output will rebuild it" in refusal(command.replace("mast", "VAWT"))


@pytest.fixture(scope="module")
def in_parts(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    corpus = samples.write_corpus(folder / "in", samples.english(300))
    options = {"methods": "full-comp-sg", "settings": {"spark.partitions": 2}, "spark": spark}
    return mwtsyn_spark.run(corpus, folder / "out", **options)


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize("table", ["candidates", "terms"])
def test_a_table_that_lacks_one_part(in_parts, refusal, tmp_path, command, table):
    out = shutil.copytree(in_parts.output, tmp_path / "out", symlinks=True)
    first, _second, *_ = (out / "latest" / table).glob("*.parquet")
    first.unlink()
    assert f"The {table} table" in refusal(command)


@pytest.mark.parametrize("command", READERS)
def test_a_manifest_that_lacks_any_key_is_refused_or_read(run, tmp_path, capsys, command):
    file, refused = tmp_path / "out" / "latest.json", set()
    arguments = command.replace("TO", f"{tmp_path}/to").replace("OUT", run.output).split()
    for section in (None, "tables", "settings", "counts"):
        for key in run.manifest[section] if section else run.manifest:
            manifest = json.loads(json.dumps(run.manifest))
            del (manifest[section] if section else manifest)[key]
            file.write_text(json.dumps(manifest))
            if status := main(arguments):
                assert (status, capsys.readouterr().err.count(f"it has no `{key}`")) == (2, 1)
                refused.add(key)
    assert refused >= {"tables", "settings", "format_version"}


@pytest.mark.parametrize("folder", ["decisions", "concept-ids"])
def test_a_cut_file_of_decisions_or_ids(run, refusal, tmp_path, folder):
    cut(tmp_path / "out" / folder)
    assert ".parquet is damaged" in refusal(READERS[-1])


@pytest.mark.parametrize("command", READERS)
def test_an_output_that_cannot_be_reached(refusal, command):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{unused.getsockname()[1]}"
        assert f"Cannot read http://{place}/out" in refusal(command, f"http://me:pw@{place}/out")


@pytest.mark.parametrize("flag", ["--queries", "--references", "--decisions", "--config"])
@pytest.mark.parametrize(
    ("body", "cut_at", "message"),
    [
        (b"\n<!DOCTYPE html>\n<title>Sign in, please</title>", None, "ask for a sign-in?"),
        (b'<div class="login">\nName, password\n</div>\n', None, "ask for a sign-in?"),
        (b'{"error": "sign in, please"}', None, "ask for a sign-in?"),
        (b"wind farm,wind park,accept\n" * 9, 27, "broke off"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), None, "not a text file"),
    ],
)
def test_a_list_on_the_web_that_is_none(refusal, flag, body, cut_at, message):
    with serving(lambda handler, _: send(handler, body, cut=cut_at)) as (url, _):
        said = refusal(f"{RUN} {flag} {url.replace('//', '//me:secret@')}/list?sig=secret")
    assert message in said
    assert f"{url}/list" in said
    assert "secret" not in said


def test_a_page_is_known_by_its_type_and_any_tag(refusal):
    def answer(handler, _):
        send(handler, b'You are being <a href="/login">redirected</a>.', Content_Type="text/html")

    with serving(answer) as (url, _):
        assert "ask for a sign-in?" in refusal(f"{RUN} --queries {url}/list")


def test_a_run_in_which_no_query_is_answered(spark, english_corpus, english_run, tmp_path, capsys):
    out = shutil.copytree(english_run.output, tmp_path / "out", symlinks=True)
    (tmp_path / "list").write_text("xyzzyq plughz")
    command = ["run", str(english_corpus), f"--output={out}", f"--queries={tmp_path}/list"]
    command += ["--methods=full-comp-sg", *(f"--set={k}={v}" for k, v in samples.QUICK.items())]
    assert main(command) == 0
    assert "a word is not in the corpus: 1" in capsys.readouterr().out


def test_a_model_with_an_unknown_feature(refusal, tmp_path):
    shipped = next(Path(mwtsyn_spark.__file__).parent.rglob("model.json")).read_text()
    (tmp_path / "model.json").write_text(shipped.replace("=candidate_frequency ", "=moon_phase "))
    settings = f"--set=ranking.model={tmp_path}/model.json --set=ranking.encoder=none"
    said = refusal(f"run absent --output=OUT {settings}")
    assert "'moon_phase'" in said
    assert "mwtsyn train corpora.toml" in said


def test_tracebacks_and_usage_are_masked_too(monkeypatch, capsys):
    url = "https://me:secret@a.test/list?sig=secret"
    monkeypatch.setattr("mwtsyn_spark.commands.report.report", lambda **_: int(url))
    assert main(["report", "out", "--to=page"]) == 1
    with pytest.raises(SystemExit):
        main(["report", "out", "--to=page", url])
    said = capsys.readouterr().err
    assert "Traceback" in said
    assert said.count("https://a.test/list") == 2
    assert "secret" not in said


@pytest.mark.parametrize("flag", ["--queries", "--references", "--config"])
def test_a_second_list_does_not_silently_replace_the_first(capsys, flag):
    with pytest.raises(SystemExit):
        main([*RUN.split(), flag, "a.txt", flag, "b.txt"])
    assert f"{flag} takes one file" in capsys.readouterr().err


def test_a_closed_pipe(run):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "mwtsyn_spark", "diff", run.output]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (0, 1), done.stderr
    assert subprocess.run(command, stdout=writer, stderr=writer).returncode == 0
    os.close(writer)
