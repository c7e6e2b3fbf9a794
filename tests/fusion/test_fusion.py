import json
import pickle
import shutil

import numpy as np
import pytest
import samples

import mwtsyn_spark
from mwtsyn_spark import InputError
from mwtsyn_spark.commands.summary import describe
from mwtsyn_spark.embeddings import encoder
from mwtsyn_spark.evaluation.seen import seen_pairs
from mwtsyn_spark.fusion.model_files import trained_terms
from mwtsyn_spark.languages.language import language
from mwtsyn_spark.ranking.distribution import rank_block
from mwtsyn_spark.review.overview import overview
from mwtsyn_spark.stages import fusion_stages
from mwtsyn_spark.text.lists import read_pairs


def rows_by_pair(run):
    return {(row["query"], row["candidate"]): row for row in run.read("candidates").to_pylist()}


@pytest.fixture(scope="module")
def pairs(fused):
    return rows_by_pair(fused)


@pytest.fixture
def rerun(spark, corpus, queries, fused, tmp_path):
    def again(**options):
        output = shutil.copytree(fused.output, tmp_path / "out", symlinks=True, dirs_exist_ok=False)
        settings = samples.QUICK | options.pop("settings", {})
        return mwtsyn_spark.run(
            corpus, output, settings=settings, spark=spark, **{"queries": queries} | options
        )

    return again


def planted_ranks(pairs):
    return [pairs.get(pair, {"rank": 99})["rank"] for pair in samples.ENGLISH_SYNONYMS]


def test_it_is_the_default_and_ranks_planted_synonyms_high(pairs):
    assert {row["method"] for row in pairs.values()} == {"fusion"}
    assert np.median(planted_ranks(pairs)) == 1
    assert all(0 <= row["confidence"] <= 1 and np.isfinite(row["score"]) for row in pairs.values())


def test_abbreviations_are_found_both_ways_with_their_sentence(pairs):
    for pair in (
        ("DFIG", "doubly fed induction generator"),
        ("doubly fed induction generator", "DFIG"),
    ):
        row = pairs[pair]
        assert row["relation"] == "acronym"
        assert "written as X (Y) in the text (2x)" in row["reasons"]
        assert "doubly fed induction generator (DFIG)" in row["evidence_sentence"]
        assert row["evidence_source"].endswith(".txt")


def test_a_name_that_the_text_gives_is_found_without_a_common_word(pairs):
    assert pairs["nacelle housing", "machine cabin"]["rank"] <= 2


@pytest.mark.parametrize(
    "pair", [("onshore substation", "offshore substation"), ("horizontal shaft", "vertical shaft")]
)
def test_opposites_in_the_very_same_contexts_are_only_related(pairs, pair):
    assert pairs[pair]["relation"] == "related"
    assert pairs[pair]["confidence"] < 0.5


def test_a_query_need_not_be_in_the_corpus_but_its_words_must(fused, pairs):
    status = {row["query"]: row["status"] for row in fused.read("queries").to_pylist()}
    assert pairs["wind site", "wind farm"]["rank"] <= 5
    assert status["of the"].startswith("no content word")
    for query in ("zzz qqq", "wind plantation"):
        assert status[query] == "a word is not in the corpus"
        assert query not in {asked for asked, _ in pairs}


@pytest.mark.parametrize("settings", [{}, {"ranking.methods": "full-comp-sg"}])
def test_a_run_that_would_drop_the_confident_pairs_is_refused(rerun, tmp_path, settings):
    (tmp_path / "few.txt").write_text("wind site")
    with pytest.raises(InputError, match="the thesaurus would lose"):
        rerun(queries=tmp_path / "few.txt", settings=settings)


def test_the_manifest_names_the_encoder(fused):
    assert fused.manifest["fusion"]["encoder"] == encoder.fetch(language("en").encoder).identity


def test_other_queries_and_references_change_no_ranking(rerun, pairs, tmp_path):
    references = samples.write_pairs(tmp_path / "references.tsv", [("wind farm", "rotor vane")])
    (tmp_path / "one.txt").write_text("wind site")
    lists = {"queries": tmp_path / "one.txt", "references": references}
    again = rows_by_pair(rerun(**lists, settings={"thesaurus.allow_loss": True}))
    assert len(again) == 40
    assert {pair: row["rank"] for pair, row in again.items()} == {
        pair: pairs[pair]["rank"] for pair in again
    }


def test_what_is_sent_for_some_queries_ranks_them_as_the_whole_would(stages):
    terms = stages.terms()
    outside = np.setdiff1d(np.arange(len(terms)), fusion_stages.pool(stages))
    asked = terms.take(np.append(outside[:5], terms.text.to_pylist().index("DFIG")))
    some, whole = (fusion_stages.maker(stages, served) for served in (asked, terms))
    ranked = [rank_block(make(terms), asked, terms, np.full(6, 20)) for make in (some, whole)]
    assert ranked[0].to_pylist() == ranked[1].to_pylist()
    assert len(pickle.dumps(some)) < len(pickle.dumps(whole))


def test_the_corpus_alone_finds_them_too(rerun):
    run = rerun(settings={"ranking.encoder": "none"})
    assert run.manifest["fusion"]["encoder"] is None
    assert np.median(planted_ranks(rows_by_pair(run))) <= 2


def test_a_local_folder_is_the_same_encoder(tmp_path):
    fetched = encoder.fetch(language("en").encoder)
    (tmp_path / "model.onnx").write_bytes(fetched.network)
    (tmp_path / "tokenizer.json").write_bytes(fetched.tokenizer)
    texts = ["wind farm", "a much longer term than that", "mast"]
    assert (encoder.fetch(str(tmp_path))(texts) == fetched(texts)).all()


def test_a_missing_encoder_stops_the_job_at_once_and_names_both_ways_out(corpus, tmp_path):
    with pytest.raises(InputError, match=r"ranking.encoder=FOLDER.*ranking.encoder=none"):
        mwtsyn_spark.run(corpus, tmp_path / "out", settings={"ranking.encoder": str(tmp_path)})
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [("[1", "not a model"), (json.dumps({"format": 9, "variants": {}}), "format 9")],
)
def test_a_file_that_is_no_model_is_refused(corpus, tmp_path, content, message):
    (tmp_path / "model.json").write_text(content)
    with pytest.raises(InputError, match=message):
        mwtsyn_spark.run(
            corpus, tmp_path / "out", settings={"ranking.model": str(tmp_path / "model.json")}
        )


def test_a_model_trained_on_a_users_list_follows_that_list(
    spark, corpus, fused, stages, rerun, tmp_path
):
    # A list that no sensible model would follow: each term's first word.
    terms = [term for term in stages.terms().text.to_pylist() if len(term.split()) == 2][:150]
    samples.write_pairs(
        tmp_path / "list.tsv", [(term, term.split()[0]) for term in terms if term != "rotor blade"]
    )
    (tmp_path / "corpora.toml").write_text(f'[mine]\ninput = "{corpus}"\nreferences = "list.tsv"')
    shutil.copytree(fused.output, tmp_path / "work" / "mine", symlinks=True)
    model = tmp_path / "model.json"
    mwtsyn_spark.train(
        tmp_path / "corpora.toml", tmp_path / "work", model, settings=samples.QUICK, spark=spark
    )
    listed = [(terms[0], terms[0].split()[0]), ("rotor blade", "zeppelin")]
    references = samples.write_pairs(tmp_path / "references.tsv", listed)
    run = rerun(references=references, settings={"ranking.model": str(model)})
    assert rows_by_pair(run)["rotor blade", "rotor"]["rank"] == 1

    [figures] = run.read("metrics").to_pylist()
    assert (figures["queries"], figures["queries_trained_on"], figures["map_unseen"]) == (2, 1, 0)
    assert "Too high: its model was trained on the pairs of 1 of these queries" in describe(run)
    assert "Too high" in overview(run)["metrics"][0]["note"]


def test_the_shipped_model_knows_the_lists_that_it_learned_from(shared_data):
    for name, expected in (("en-pubmed", {True}), ("fr-medical", {True}), ("fr-wind", {False})):
        pairs = read_pairs(shared_data / name / "synonyms.tsv")
        assert set(seen_pairs(pairs, trained_terms(None), name[:2])) == expected
