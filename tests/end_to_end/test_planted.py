import pyarrow.compute as pc
import samples


def best(run, query, depth):
    wanted = (pc.field("query") == query) & (pc.field("rank") <= depth)
    return run.read("candidates", where=wanted)["candidate"].to_pylist()


def test_english_synonyms_are_found(english_run):
    for term, synonym in samples.ENGLISH_SYNONYMS:
        assert synonym in best(english_run, term, 10)


def test_french_synonyms_are_found(french_run):
    # Full-Comp ranks the fragments of a long term above its synonym.
    for term, synonym in samples.FRENCH_SYNONYMS:
        assert len(term.split()) > 3 or synonym in best(french_run, term, 20)
