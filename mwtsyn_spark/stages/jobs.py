"""A job on one corpus and one output, from its first check to its pruning."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.metadata import version

from pyspark.sql import SparkSession

from mwtsyn_spark.config import Config
from mwtsyn_spark.corpus import outcomes
from mwtsyn_spark.corpus.sources import list_files, listed_bytes
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.io.locations import Location, Locations, absolute, several
from mwtsyn_spark.io.masking import public
from mwtsyn_spark.spark.java import require_locale
from mwtsyn_spark.spark.progress import Progress
from mwtsyn_spark.spark.session import Session
from mwtsyn_spark.stages.corpus_stages import Stages
from mwtsyn_spark.store.retention import prune
from mwtsyn_spark.store.tables import Facts, Store, require_connector


@contextmanager
def open_stages(
    inputs: Locations,
    output: Location,
    name: str,
    config: Config,
    spark: SparkSession | None,
    lists: Sequence[Location] = (),
) -> Iterator[Stages]:
    """The corpus's stages, for a job that will publish `name`. `lists` are no part of it."""
    require_locale(output, *several(inputs))
    require_connector(absolute(output))
    with Progress() as progress, closing(Session(spark, progress)) as session:
        store = Store(output, session, progress)
        store.published(name)  # refuses a later release's output, or a file that is not ours
        store.begin(name)
        try:
            files = list_files(several(inputs), store.root, config.corpus.base_url, lists)
            session.input_bytes = sum(file.size for file in files)
            yield Stages(store, files, config)
        except InputError:
            if not store.used:
                store.close()
            raise
        except Exception:
            _prune(store, config)  # the disk may be full of what is due to go
            raise
        store.close()
        _prune(store, config)


def _prune(store: Store, config: Config) -> None:
    try:
        prune(store.root, config.retention)
    except (OSError, InputError) as error:
        store.progress.say(f"Old runs could not be pruned: {error}")


def describe_job(stages: Stages, inputs: Locations, **lists: Locations | None) -> Facts:
    """The part of the manifest that every job has. `lists` are its other files, by option."""
    paths = {name: [public(absolute(f)) for f in several(some)] for name, some in lists.items()}
    given = {name: some[0] if len(some) == 1 else some for name, some in paths.items() if some}
    terms = stages.terms_table().facts
    return {
        "version": version("mwtsyn"),
        "settings": stages.config.model_dump(mode="json"),
        "inputs": {"paths": [public(absolute(path)) for path in several(inputs)], **given},
        "counts": {
            **outcomes.totals(stages.paragraphs().outcomes),
            "bytes": listed_bytes(stages.files),
            "files_read": stages.paragraphs().files_read,
            "dropped": stages.rejected().facts["reasons"],
            "sentences": stages.sentences().facts["rows"],
            "words": stages.words(),
            "word_floor": stages.vocabulary_table().facts["floor"],
            "rare_words": stages.vocabulary_table().facts["rare"],
            "terms": terms["rows"],
            "multiword_terms": terms["multiword"],
            "frequency_floor": terms["floor"],
            "wanted_frequency_floor": terms["wanted_floor"],
        },
    }
