"""An output of release 0.1.0, with its exports, under today's code."""

import base64
import gzip
import hashlib
import json
import re
import tarfile
from datetime import UTC, datetime
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from made_runs import concepts, write_decisions
from validators import sheet_rows, together

import mwtsyn_spark
from mwtsyn_spark import InputError, diff, export, lookup, report, rollback
from mwtsyn_spark.cli import main
from mwtsyn_spark.fusion import features, model_files
from mwtsyn_spark.fusion.forest import features_of
from mwtsyn_spark.store.runs import Run

FORMATS = ["solr", "elasticsearch", "skos", "tbx", "csv", "xlsx"]
SECRETS = "ann.lee|hunter2|s3cr3t"
SETTINGS = {"embeddings.dimensions": 8, "ranking.encoder": "none"}


@pytest.fixture
def old(tmp_path):
    with tarfile.open(Path(__file__).with_name("0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="tar")
    return Run.open(tmp_path / "out")


def readable(file):
    if file.suffix == ".xlsx":
        return str(sheet_rows(file))
    blocks = re.findall(r'application/gzip" id="[\w-]+">([^<]*)', file.read_text("utf-8"))
    return (
        "".join(gzip.decompress(base64.b64decode(b)).decode() for b in blocks) or file.read_text()
    )


def all_text(out):
    return "".join(str(pq.read_table(part).to_pydict()) for part in out.rglob("*.parquet"))


def test_lookup_and_diff(old, capsys):
    assert lookup(old.output, "wind farms")[0].synonyms == ["wind park", "wind site"]
    assert len(diff(old.output).changes) > 0
    assert main(["lookup", old.output, "tidal lagoon"]) == 0
    said = capsys.readouterr().out
    assert "https://example.org/m" in said
    assert not re.search(SECRETS, said)


@pytest.mark.parametrize("format", FORMATS)
def test_its_exports_are_replaced_with_ids_and_decisions_kept_and_secrets_masked(
    old, tmp_path, format
):
    file = tmp_path / "exports" / f"export.{format}"
    before = readable(file)
    content = file.read_bytes()
    assert f"{file}.0.1.0.bak" in str(export(old.output, format, file))
    assert Path(f"{file}.0.1.0.bak").read_bytes() == content
    assert together(file, "wind farm", "wind site")
    assert not together(file, "rotor blade", "rotor vane")
    assert not re.search(SECRETS, readable(file))
    assert readable(file).count("***@***") == before.count("ann.lee@")
    assert set(re.findall(r"\bc[0-9a-f]{12}\b", readable(file))) == set(
        re.findall(r"\bc[0-9a-f]{12}\b", before)
    )


def test_its_report_is_replaced_and_the_browsers_decisions_stay_its_own(old, tmp_path):
    file = tmp_path / "exports" / "report.html"
    assert re.search(SECRETS, readable(file))
    report(old.output, file)
    assert not re.search(SECRETS, readable(file))
    assert hashlib.sha256(f"en {old.output}".encode()).hexdigest()[:12] in readable(file)


@pytest.mark.parametrize(
    ("format", "pattern", "edit"),
    [
        ("solr", rb"\Z", b"mast, tower\n"),
        ("solr", rb"wind park,", b"wind park, wind garden,"),
        ("solr", rb"\Z", b"# Ours\n"),
        ("elasticsearch", rb"wind park,", b"wind park, wind garden,"),
        ("skos", rb"\Z", b"<urn:a> a skos:Concept .\n"),
        ("tbx", rb"<body>", b"<body><!-- Checked -->"),
        ("csv", rb"\r\n\Z", b",ask Monday\r\n"),
    ],
)
def test_an_export_of_it_that_was_edited_is_not_replaced(old, tmp_path, format, pattern, edit):
    file = tmp_path / "exports" / f"export.{format}"
    file.write_bytes(re.sub(pattern, edit, file.read_bytes()))
    with pytest.raises(InputError, match="left alone"):
        export(old.output, format, file)


@pytest.fixture
def old_model(tmp_path):
    """The model that it shipped, cut to three trees a set."""
    packed = Path(__file__).with_name("model-0.1.0.json.gz")
    (file := tmp_path / "model.json").write_bytes(gzip.decompress(packed.read_bytes()))
    return file


@pytest.mark.parametrize("with_encoder", [True, False])
def test_its_model_loads_with_each_feature_under_its_new_name(old_model, with_encoder):
    loaded = model_files.load(old_model, with_encoder)
    assert sorted(loaded.features) == sorted(features.names(with_encoder))
    before = json.loads(old_model.read_text())["variants"]["encoder" if with_encoder else "corpus"]
    renamed = dict(zip(features_of(before["ranker"]), loaded.features, strict=True))
    assert renamed["second_hand_behind"] == "named_via_paraphrases_behind_best"
    assert renamed["lost_worst_inside"] == "worst_lost_by_letters_within"
    assert renamed["query_rarest"] == "query_rarity"


def test_its_model_may_be_trained_over(old_model, tmp_path):
    with pytest.raises(InputError, match="No such file: absent.toml"):
        mwtsyn_spark.train("absent.toml", tmp_path, old_model)


def test_a_part_of_its_table_is_missed(old):
    next(Path(old.path("terms")).glob("*.parquet")).unlink()
    with pytest.raises(InputError, match="will rebuild it"):
        lookup(old.output, "wind farm")


def test_a_rollback(old):
    assert rollback(old.output).id == old.previous().id
    assert lookup(old.output, "wind farm")[0].synonyms == ["wind park", "wind site"]


def test_a_new_run_keeps_its_decisions_and_ids_and_can_erase_what_it_read(old, tmp_path, spark):
    ids = concepts(old.previous()) | concepts(old)
    assert re.search("quokka", before := all_text(tmp_path / "out"))
    assert re.search(SECRETS, before)
    erase = {"retention.runs": 1, "retention.grace_hours": 0, "retention.unfinished_hours": 0}
    new = mwtsyn_spark.run(
        tmp_path / "corpus",
        old.output,
        queries=tmp_path / "queries.txt",
        # The first is a copy of what was overturned. The second brings back part of a concept.
        decisions=[
            write_decisions(tmp_path / "copy.csv", "rotor blade,rotor vane,accept"),
            tmp_path / "decisions-1.csv",
            dated(tmp_path / "new.csv", "rotor blade,blade shell,accept"),
        ],
        settings=SETTINGS | erase,
        spark=spark,
    )
    assert new.manifest["counts"]["bytes"] == old.manifest["counts"]["bytes"]
    assert new.manifest["counts"]["dropped"]["hidden file or folder"] == 1
    found = {name: set(terms) for name, terms in concepts(new).items()}
    for name, terms in ids.items():
        if "VAT" not in terms:  # which is the ranker's to find
            assert found[name] == set(terms) - {"rotor vane"}
    assert new.manifest["thesaurus"]["rejected"] == 3
    assert not re.search(f"quokka|{SECRETS}", all_text(tmp_path / "out"))
    export(old.output, "solr", tmp_path / "exports" / "export.solr")


def dated(file, row):
    file.write_text(f"term,candidate,decision,decided\n{row},{datetime.now(UTC).isoformat()}")
    return file
