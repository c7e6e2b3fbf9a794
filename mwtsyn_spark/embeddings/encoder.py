"""A pretrained sentence encoder, run by ONNX Runtime."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from mwtsyn_spark.arrays import Array, pack, unpack
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.spark import kernels

# The weights that the shipped ranker was trained with.
_REVISIONS = {"Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9"}
ENCODED = pa.schema({"row": pa.int64(), "vector": pa.binary()})

_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MAX_TOKENS = 48
_BATCH = 128
# A quantised network scales each batch as a whole, so batches must not follow the partitioning.
_SLICE = 4096


@dataclass(frozen=True)
class Encoder:
    """Holds the files' bytes, so that a broadcast is all that an executor needs."""

    name: str
    network: bytes = field(repr=False)
    tokenizer: bytes = field(repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self.name, self.network, self.tokenizer)

    @cached_property
    def identity(self) -> dict[str, str]:
        return {
            "name": self.name,
            "sha256": hashlib.sha256(self.network + self.tokenizer).hexdigest(),
        }

    @cached_property
    def _runtime(self) -> tuple[Any, Any]:
        # Read once, on import. Set here, it holds on the driver and in every worker.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        import tokenizers

        onnxruntime.disable_telemetry_events()  # in case our caller imported it first
        # One thread, as Spark shares out the cores.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        session = onnxruntime.InferenceSession(self.network, options, ["CPUExecutionProvider"])
        return session, tokenizers.Tokenizer.from_str(self.tokenizer.decode()).compile()

    def __call__(self, texts: Sequence[str]) -> Array:
        """Mean-pooled vectors, as int8: only their directions matter."""
        session, tokenizer = self._runtime
        ids = [tokenizer.encode(text, padding=None).ids[:_MAX_TOKENS] for text in texts]
        lengths = np.array([len(some) for some in ids])
        order, pooled = np.argsort(lengths, kind="stable"), []
        # Batches of one length need no padding.
        for alike in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
            for start in range(0, len(alike), _BATCH):
                batch = np.array([ids[row] for row in alike[start : start + _BATCH]], np.int64)
                feed = {
                    "input_ids": batch,
                    "attention_mask": np.ones_like(batch),
                    "token_type_ids": np.zeros_like(batch),
                }
                hidden = session.run(None, {i.name: feed[i.name] for i in session.get_inputs()})[0]
                pooled.append(hidden.mean(axis=1))
        vectors = np.concatenate(pooled)[np.argsort(order)]
        return np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)


def fetch(name: str) -> Encoder:
    """From a local folder, or else from the Hugging Face hub by way of its cache."""
    try:
        folder = Path(name).expanduser()
        if folder.is_dir():
            network = next(
                (folder / n for n in _NETWORKS if (folder / n).exists()), folder / _NETWORKS[-1]
            )
            files = network, folder / "tokenizer.json"
        else:
            files = _download(name, _NETWORKS[0]), _download(name, "tokenizer.json")
        encoder = _tried(Encoder(name, *(file.read_bytes() for file in files)))
    except Exception as error:  # the hub, the disk and ONNX Runtime each have errors of their own
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"Cannot load the encoder {name} ({cause}). Either give a folder "
            "that holds model.onnx and tokenizer.json, with --set ranking.encoder=FOLDER, or rank "
            "from the corpus alone, with --set ranking.encoder=none."
        ) from None
    return encoder


@lru_cache(1)  # a job checks its encoder at the start, and asks for it again later
def _tried(encoder: Encoder) -> Encoder:
    encoder(["wind farm"])
    return encoder


def _download(repository: str, file: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_XET_TELEMETRY_ENABLED", "0")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # The cached copy comes first: a nightly job must not change model, or fail, with the hub.
    revision = _REVISIONS.get(repository)
    cached = try_to_load_from_cache(repository, file, revision=revision)
    return Path(
        cached if isinstance(cached, str) else hf_hub_download(repository, file, revision=revision)
    )


def encode(spark: SparkSession, encoder: Encoder, texts: pa.Array) -> DataFrame:
    shared = spark.sparkContext.broadcast((encoder, texts))
    slices = -(-len(texts) // _SLICE)

    def kernel(numbers: list[int]) -> Iterator[pa.Table]:
        encoder, texts = shared.value
        for number in numbers:
            rows = np.arange(number, len(texts), slices)
            vectors = encoder(texts.take(rows).to_pylist())
            packed = pack(vectors, np.full(len(rows), vectors.shape[1]))
            yield pa.table([rows, packed], schema=ENCODED)

    # A task for each, so that the core which training frees takes its share.
    return kernels.map_tasks(spark, slices, slices, kernel, ENCODED)


def encoded_matrix(table: pa.Table) -> Array:
    return unpack(table.sort_by("row")["vector"], np.int8).reshape(len(table), -1)
