"""The body of a request to Elasticsearch's synonyms API."""

import json

from mwtsyn_spark.exports.exporter import Exported, Request
from mwtsyn_spark.exports.search_rules import rules
from mwtsyn_spark.io import seals
from mwtsyn_spark.io.errors import InputError

MAX_SET = 10_000


def write(request: Request) -> Exported:
    made = rules(request.concepts, request.lang)
    if len(made.by_id) > MAX_SET:
        raise InputError(
            f"There are {len(made.by_id):,} rules, and an Elasticsearch synonyms set holds "
            f"{MAX_SET:,}. Raise --min-confidence, or use --format solr and give that file to "
            "Elasticsearch as synonyms_path."
        )
    entries = [{"id": name, "synonyms": rule} for name, rule in made.by_id.items()]
    text = json.dumps({"synonyms_set": entries}, ensure_ascii=False, indent=2)
    text += seals.BLANK_PLACE  # the API refuses a key that it does not know
    return request.of_concepts(text.encode(), len(entries), "rule", made.left_out)
