"""`mwtsyn train`: fit the default ranker to corpora that have reference lists."""

import os
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

import pandas as pd
from pydantic import ValidationError
from pyspark.sql import SparkSession

from mwtsyn_spark.config import Config, Lang, Section, load, read_toml
from mwtsyn_spark.corpus.sources import list_files
from mwtsyn_spark.evaluation.examples import Lists, examples, grade, read_verdicts
from mwtsyn_spark.evaluation.seen import marks
from mwtsyn_spark.exports import targets
from mwtsyn_spark.exports.targets import Exported
from mwtsyn_spark.fusion import learning, model, model_files
from mwtsyn_spark.fusion.ranker import Examiner
from mwtsyn_spark.io import locations, seals
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.io.locations import Location
from mwtsyn_spark.spark.progress import Progress
from mwtsyn_spark.spark.session import Session, use_hadoop
from mwtsyn_spark.stages import fusion_stages
from mwtsyn_spark.stages.corpus_stages import Stages
from mwtsyn_spark.stages.jobs import describe_job, open_stages
from mwtsyn_spark.text.lists import read_pairs

FEWEST_TERMS, FEWEST_VERDICTS = 10, 200


class Corpus(Section):
    input: str
    references: str
    lang: Lang = "en"
    acronyms: str | None = None
    verdicts: str | None = None


def train(
    corpora: Location,
    output: Location,
    to: Location,
    *,
    config: Location | None = None,
    settings: Mapping[str, Any] | None = None,
    spark: SparkSession | None = None,
    force: bool = False,
) -> Exported:
    """Write a model for `ranking.model`. The corpora's tables are kept under `output`."""
    use_hadoop()
    targets.check(to, force)
    named = read_corpora(corpora)
    tables, lists = prepare(named, output, load(config, settings or {}), spark)
    variants, judged = {}, {}
    for name, table in tables.items():
        taught = table[table["listed"] & (table["grade"] == learning.SYNONYM)]
        if (found := taught["query_id"].nunique()) < FEWEST_TERMS:
            raise InputError(
                f"Only {found} listed terms have a synonym to be found in their corpus. "
                f"Training needs at least {FEWEST_TERMS}, and hundreds to do well."
            )
        # Reference lists hold only terms that have a synonym, so they cannot teach confidence.
        same, other = (table["verdict"] == model.SAME).sum(), (table["verdict"] > model.SAME).sum()
        judged[name] = min(same, other) >= FEWEST_VERDICTS
        if judged[name]:
            variants[name] = learning.fit(table)
        else:
            shipped = model_files.load(None, name == "encoder")
            variants[name] = replace(shipped, ranker=learning.fit_ranker(table))
    trained_on = {
        str(name): {
            "listed terms": rows[rows["listed"]]["query_id"].nunique(),
            "judged pairs": int((rows["verdict"] >= 0).sum()),
            "verdicts on pairs not shortlisted": len(lists[str(name)].verdicts)
            - int((rows["verdict"] >= 0).sum()),
        }
        for name, rows in tables["corpus"].groupby("corpus")
    }
    terms = {mark for name, some in lists.items() for mark in marks(some.paired, named[name].lang)}
    lines = [
        f"{name}: {', '.join(f'{n:,} {what}' for what, n in counts.items())}"
        for name, counts in trained_on.items()
    ]
    if not all(judged.values()):  # the shipped trees that it keeps have learned from others
        terms |= model_files.trained_terms(None) or set()
        lines.append(f"Confidence stays as shipped: it needs {FEWEST_VERDICTS} verdicts each way.")
    lines.append(f"Use it with: --set ranking.model={locations.absolute(to)}")
    data = model_files.dumps(variants, trained_on, terms, seals.PLACE)
    return targets.write(to, Exported(data, {"corpora": len(named)}, lines), force)


def read_corpora(file: Location) -> dict[str, Corpus]:
    """Paths may name environment variables, and are relative to the file."""
    folder = os.path.dirname(locations.absolute(file))

    def located(key: str, value: Any) -> Any:
        if key == "lang" or not isinstance(value, str):
            return value
        path = os.path.expanduser(os.path.expandvars(value))
        return path if "://" in path else os.path.join(folder, path)

    try:
        corpora = {
            name: Corpus(**{key: located(key, value) for key, value in dict(section).items()})
            for name, section in read_toml(file).items()
        }
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{file}: {first['loc'][0]}: {first['msg']}.") from None
    except (ValueError, TypeError) as error:
        raise InputError(f"{file} must be TOML with one [section] per corpus: {error}") from None
    if not corpora:
        raise InputError(f"{file} names no corpus.")
    return corpora


def prepare(
    corpora: dict[str, Corpus], output: Location, config: Config, spark: SparkSession | None
) -> tuple[dict[str, pd.DataFrame], dict[str, Lists]]:
    """Graded examples per variant of the model, and each corpus's lists as its terms."""
    read = {
        name: (
            read_pairs(corpus.references),
            read_pairs(corpus.acronyms) if corpus.acronyms else [],
            read_verdicts(corpus.verdicts) if corpus.verdicts else {},
        )
        for name, corpus in corpora.items()
    }
    configs = {name: config.model_copy(update={"lang": c.lang}) for name, c in corpora.items()}
    for chosen in configs.values():
        fusion_stages.load(chosen)
    files = list_files([corpus.input for corpus in corpora.values()], locations.absolute(output))
    parts: dict[str, list[pd.DataFrame]] = {}
    lists = {}
    with closing(Session(spark, Progress())) as session:
        session.input_bytes = sum(file.size for file in files)
        for name, corpus in corpora.items():
            given = list(filter(None, (corpus.references, corpus.acronyms, corpus.verdicts)))
            with open_stages(
                corpus.input, f"{output}/{name}", "train", configs[name], session.spark, given
            ) as stages:
                lists[name] = Lists.match(*read[name], stages.match)
                for variant, table in _examples(stages, lists[name]).items():
                    parts.setdefault(variant, []).append(table.assign(corpus=name))
                # Only a manifest keeps the tables for the next training.
                stages.store.publish("train", {}, describe_job(stages, corpus.input))
    joined = {variant: pd.concat(some, ignore_index=True) for variant, some in parts.items()}
    return {variant: grade(table, lists) for variant, table in joined.items()}, lists


def _examples(stages: Stages, lists: Lists) -> dict[str, pd.DataFrame]:
    stages.sentences()
    with stages.store.session.beside([lambda: stages.vectors_table("sg")]):
        fusion_stages.evidence_tables(stages)
    knowledge = fusion_stages.knowledge(stages, lists.queries)
    variants = {"corpus": replace(knowledge, encoder=None, encoded=None)}
    variants |= {"encoder": knowledge} if knowledge.encoder else {}
    with stages.store.progress.stage("examples"):
        return {
            name: examples(Examiner(stages.terms(), known), lists)
            for name, known in variants.items()
        }
