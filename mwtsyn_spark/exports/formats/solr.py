"""A synonyms file for Solr, or for Elasticsearch's `synonyms_path`."""

from mwtsyn_spark.exports.exporter import Exported, Request
from mwtsyn_spark.exports.search_rules import rules
from mwtsyn_spark.io import seals


def write(request: Request) -> Exported:
    made = rules(request.concepts, request.lang)
    header = f"# Written by mwtsyn. Use with synonym_graph, at search time. {seals.PLACE}"
    text = "".join(f"{line}\n" for line in (header, *made.by_id.values()))
    return request.of_concepts(text.encode(), len(made.by_id), "rule", made.left_out)
