"""The corpus's sentences, masked as a table is read: one from release 0.1.0 holds them whole."""

import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark.arrays import lists, whole
from mwtsyn_spark.io.masking import MAY_BE_PRIVATE, public_page, public_text

_MASKS = {
    "sentence": public_text,
    "evidence_sentence": public_text,
    "source": public_page,
    "evidence_source": public_page,
}


def masked(table: pa.Table) -> pa.Table:
    for at, name in enumerate(table.column_names):
        if name in _MASKS or name == "examples":
            table = table.set_column(at, table.field(at), _column(name, table[name]))
    return table


def _column(name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
    mask = _examples if name == "examples" else lambda chunk: _texts(name, chunk)
    return pa.chunked_array([mask(chunk).cast(column.type) for chunk in column.chunks], column.type)


def _examples(examples: pa.Array) -> pa.Array:
    fields = masked(pa.Table.from_struct_array(examples.flatten()))
    sizes = pc.list_value_length(examples).fill_null(0).to_numpy()
    return lists(whole(fields.to_struct_array()), sizes)


def _texts(name: str, texts: pa.Array) -> pa.Array:
    pattern = MAY_BE_PRIVATE if name.endswith("sentence") else r"^https?://.*[?;#@%]"
    doubtful = pc.match_substring_regex(texts, pattern).fill_null(False)
    found = [_MASKS[name](text) for text in texts.filter(doubtful).to_pylist()]
    return pc.replace_with_mask(texts, doubtful, pa.array(found, texts.type)) if found else texts
