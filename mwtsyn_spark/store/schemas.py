"""The schemas of the published tables. docs/tables.md says what the columns mean."""

import pyarrow as pa

FORMAT_VERSION = 1

FORM = pa.struct({"form": pa.string(), "count": pa.int64()})
EXAMPLE = pa.struct({"sentence": pa.string(), "source": pa.string(), "form": pa.string()})

TERMS = pa.schema(
    {
        "term_id": pa.int64(),
        "term": pa.string(),
        "length": pa.int32(),
        "frequency": pa.int64(),
        "termhood": pa.float64(),
        "forms": pa.list_(FORM),
        "examples": pa.list_(EXAMPLE),
        "word_ids": pa.list_(pa.int32()),
        "boundaries": pa.struct(
            {
                f"{side}_{measure}": pa.float32()
                for side in ("left", "right")
                for measure in ("free", "article", "link", "bound", "variety")
            }
        ),
    }
)
REJECTED = pa.schema(
    {
        "source": pa.string(),
        "reason": pa.string(),
        "detail": pa.string(),
        "file": pa.string(),
        "record": pa.int64(),
        "paragraph": pa.int64(),
        "characters": pa.int64(),
        "id": pa.int64(),
    }
)
TERM_COUNTS = pa.schema({"term_id": pa.int64(), "frequency": pa.int64()})
COOCCURRENCE = pa.schema(
    {
        "word": pa.string(),
        "context": pa.string(),
        "count": pa.int64(),
        "mi": pa.float64(),
        "lo": pa.float64(),
        "llr": pa.float64(),
        "word_id": pa.int32(),
        "context_id": pa.int32(),
    }
)
VECTORS = pa.schema(
    {
        "model": pa.string(),
        "word": pa.string(),
        "vector": pa.list_(pa.float32()),
        "word_id": pa.int32(),
    }
)
QUERIES = pa.schema({"query": pa.string(), "query_id": pa.int64(), "status": pa.string()})
CANDIDATES = pa.schema(
    {
        "method": pa.string(),
        "query": pa.string(),
        "rank": pa.int32(),
        "query_id": pa.int64(),
        "candidate": pa.string(),
        "candidate_id": pa.int64(),
        "score": pa.float64(),
        "lang": pa.string(),
        # The rest is filled by `fusion` alone.
        "relation": pa.string(),
        "confidence": pa.float64(),
        "reasons": pa.list_(pa.string()),
        "evidence_sentence": pa.string(),
        "evidence_source": pa.string(),
    }
)
SAME_THING = ("synonym", "acronym")
"""The relations under which two terms may share a concept."""
CONCEPTS = pa.schema(
    {
        "concept_id": pa.string(),
        "term": pa.string(),
        "preferred": pa.bool_(),
        "status": pa.string(),
        "confidence": pa.float64(),
        "term_id": pa.int64(),
    }
)
DECISIONS = pa.schema(
    {
        "term": pa.string(),
        "candidate": pa.string(),
        "decision": pa.string(),
        "decided": pa.timestamp("us", "UTC"),
        "format_version": pa.int32(),
        # In one run only: what is carried forward is the spellings.
        "term_id": pa.int64(),
        "candidate_id": pa.int64(),
    }
)
REFERENCE_RANKS = pa.schema(
    {
        "method": pa.string(),
        "protocol": pa.string(),
        "query": pa.string(),
        "synonym": pa.string(),
        "rank": pa.int32(),
        "reason": pa.string(),
        "query_id": pa.int64(),
        "same_length": pa.bool_(),
        "trained_on": pa.bool_(),
    }
)
METRICS = pa.schema(
    {
        "method": pa.string(),
        "protocol": pa.string(),
        "map": pa.float64(),
        "map_low": pa.float64(),
        "map_high": pa.float64(),
        "p_at_1": pa.float64(),
        "recall_at_10": pa.float64(),
        "recall_at_100": pa.float64(),
        "queries": pa.int32(),
        "queries_trained_on": pa.int32(),
        "map_unseen": pa.float64(),
        "map_same_length": pa.float64(),
        "queries_same_length": pa.int32(),
        "map_other_length": pa.float64(),
        "queries_other_length": pa.int32(),
    }
)
# Null for the methods that train nothing.
CELL = pa.schema(
    {"model": pa.string(), "dimensions": pa.int32(), "window": pa.int32(), "seed": pa.int32()}
)
GRID_RANKS = pa.unify_schemas([REFERENCE_RANKS, CELL])
GRID_METRICS = pa.unify_schemas([METRICS, CELL])
GRID_MEANS = pa.unify_schemas(
    [METRICS, CELL.remove(3), pa.schema({"seeds": pa.int32(), "map_sd": pa.float64()})]
)
