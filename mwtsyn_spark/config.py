"""Every setting, with its default. A stage reads only its own section."""

import difflib
import tomllib
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidationError,
)

from mwtsyn_spark.io import locations
from mwtsyn_spark.io.decoding import decode
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.io.masking import public
from mwtsyn_spark.languages.language import codes


def _split_commas(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return [item.strip(" \"'") for item in value.strip("[]").split(",") if item.strip()]


def _known_language(code: str) -> str:
    if code not in codes():
        raise ValueError(f"the languages are {', '.join(codes())}")
    return code


Commas = BeforeValidator(_split_commas)
# Settings are written to the manifest.
Uri = Annotated[str, PlainSerializer(public)]
Lang = Annotated[str, AfterValidator(_known_language)]
Positive = Annotated[int, Field(ge=1)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class ReadingConfig(Section):
    """The part of `corpus` that decides what a file is read as."""

    text_column: str = Field(
        "text", description="Of JSON Lines and Parquet (`--text-column`). Dots go into objects."
    )
    url_column: str = Field("url", description="Where their documents came from, if they say.")
    max_record_mb: int = Field(
        32, ge=1, le=1000, description="The largest page, row or line of JSON that is held whole."
    )

    @property
    def limit(self) -> int:
        return self.max_record_mb << 20


class CorpusConfig(ReadingConfig):
    base_url: Uri | None = Field(
        None, description="What the lines of a path list are relative to (`--base-url`)."
    )
    min_words: Positive = Field(50, description="A smaller corpus is refused.")
    max_bad_share: float = Field(
        0.2, ge=0, le=1, description="With more bad input than this, the run fails."
    )
    max_lost_share: float = Field(
        0.33, ge=0, le=1, description="If the input has shrunk by more than this, the run fails."
    )
    max_foreign_share: float = Field(
        0.9, ge=0, le=1, description="With more text in other languages, the run fails."
    )
    near_duplicate: float = Field(
        0.85, ge=0.7, le=1, description="Share of five-word runs that makes two texts copies."
    )

    @property
    def reading(self) -> ReadingConfig:
        return ReadingConfig(**self.model_dump(include=set(ReadingConfig.model_fields)))


class VocabularyConfig(Section):
    max_words: int = Field(
        400_000, ge=100, le=8_000_000, description="Distinct words kept; the rarest go first."
    )


class TermsConfig(Section):
    min_frequency: Positive | None = Field(
        None, description="The frequency floor. Unset, it follows the size of the corpus."
    )
    max_length: int = Field(5, ge=2, le=8, description="Words in a term, articles aside.")
    max_terms: int = Field(
        1_000_000, ge=100, le=8_000_000, description="Past this many terms the floor rises."
    )
    examples: int = Field(2, ge=1, le=10, description="Example sentences kept per term.")


class ContextsConfig(Section):
    window: int = Field(3, ge=1, le=50, description="Content words counted on each side.")
    max_pairs: Positive = Field(
        30_000_000, description="Rows that context vectors read; the rarest go first."
    )


class EmbeddingsConfig(Section):
    dimensions: int = Field(100, ge=2, le=2000, description="Length of a word vector.")
    window: int = Field(5, ge=1, le=50, description="Content words seen on each side.")
    epochs: Positive = Field(15, description="Passes over the text, if the budget allows.")
    token_budget: int = Field(
        12_000_000, ge=0, description="Content words trained on, over all epochs. 0: no limit."
    )
    min_count: Positive = Field(
        2, description="Rarer words get no vector, unless terms that rare are kept."
    )
    negative: int = Field(
        0, ge=0, le=50, description="Negative samples, beside hierarchical softmax."
    )
    sample: float = Field(1e-3, ge=0, lt=1, description="Threshold for downsampling common words.")
    seed: int = Field(1, ge=0, lt=2**31, description="Seed of the training.")


class RankingConfig(Section):
    methods: Annotated[tuple[str, ...], Commas] = Field(
        ("fusion",), min_length=1, description="The methods to run (`--methods`)."
    )
    top: int = Field(20, ge=1, le=1000, description="Candidates kept per query (`--top`).")
    max_queries: Positive = Field(20_000, description="Terms queried when there is no `--queries`.")
    encoder: str | None = Field(
        None,
        description="For `fusion`: a hub model, a folder, or `none`. "
        "Unset: MiniLM for English, none for French.",
    )
    model: Uri | None = Field(
        None, description="For `fusion`: a file from `mwtsyn train`. Unset: the shipped model."
    )
    max_candidates: int = Field(
        150_000, ge=100, description="For `fusion`: the best terms, among which it searches."
    )
    max_patterns: Positive = Field(
        2_000_000,
        description="For `fusion`: pairs of each kind, X (Y) and X and Y; the rarest go first.",
    )


class DictionaryConfig(Section):
    path: Uri | None = Field(
        None,
        description="A list of pairs, a WordNet folder or a LibreOffice thesaurus (.dat). "
        "Unset, the system's is used.",
    )


class EvaluationConfig(Section):
    paper_frequency: Positive = Field(
        10, description="The frequency floor of candidates under the `paper` protocol."
    )


Dimensions = Annotated[tuple[Annotated[int, Field(ge=2, le=2000)], ...], Commas]
Windows = Annotated[tuple[Annotated[int, Field(ge=1, le=50)], ...], Commas]
Seeds = Annotated[tuple[Annotated[int, Field(ge=0, lt=2**31)], ...], Commas]


class GridConfig(Section):
    methods: Annotated[tuple[str, ...], Commas] = Field(
        (), description="The methods to compare. Unset: those of the paper's tables."
    )
    dimensions: Dimensions = Field((), description="Unset: `embeddings.dimensions`.")
    windows: Windows = Field((), description="Unset: `embeddings.window`.")
    seeds: Seeds = Field((), description="Unset: `embeddings.seed`.")
    cbow_windows: Windows = Field((), description="For CBOW. Unset: `grid.windows`.")
    phrase_dimensions: Dimensions = Field((), description="For phrases. Unset: `grid.dimensions`.")
    timeout: float | None = Field(
        None, gt=0, description="Seconds that a cell may train. Unset, it follows the cell's size."
    )


class ThesaurusConfig(Section):
    min_confidence: float = Field(
        0.8, ge=0, le=1, description="A synonym or acronym is confident from here up."
    )
    max_concept_size: int = Field(
        8, ge=2, le=100, description="Terms in a concept, accepted pairs aside."
    )
    allow_loss: bool = Field(
        False, description="Publish a run whose queries, methods or language drop confident pairs."
    )


class RetentionConfig(Section):
    runs: Positive = Field(7, description="The newest runs, which are always kept.")
    grace_hours: float = Field(
        24, ge=0, description="An older run stays this long after the next one replaced it."
    )
    unfinished_hours: float = Field(
        168, ge=0, description="How long the finished stages of a killed run or grid are kept."
    )


class SparkConfig(Section):
    partitions: Positive | None = Field(
        None, description="Tasks per stage. Unset, it follows the cores and the input."
    )


class Config(Section):
    lang: Lang = Field("en", description="The corpus's language (`--lang`).")
    corpus: CorpusConfig = CorpusConfig()
    vocabulary: VocabularyConfig = VocabularyConfig()
    terms: TermsConfig = TermsConfig()
    contexts: ContextsConfig = ContextsConfig()
    embeddings: EmbeddingsConfig = EmbeddingsConfig()
    ranking: RankingConfig = RankingConfig()
    dictionary: DictionaryConfig = DictionaryConfig()
    evaluation: EvaluationConfig = EvaluationConfig()
    grid: GridConfig = GridConfig()
    thesaurus: ThesaurusConfig = ThesaurusConfig()
    retention: RetentionConfig = RetentionConfig()
    spark: SparkConfig = SparkConfig()


def settings() -> dict[str, Any]:
    """Each dotted key with its pydantic field."""
    found: dict[str, Any] = {}
    for name, field in Config.model_fields.items():
        if isinstance(field.default, Section):
            found |= {f"{name}.{key}": f for key, f in type(field.default).model_fields.items()}
        else:
            found[name] = field
    return found


def load(file: locations.Location | None, *overrides: Mapping[str, Any]) -> Config:
    """Defaults, then the TOML file, then the dotted overrides that are not None."""
    values = _read(file) if file else {}
    values |= {key: value for some in overrides for key, value in some.items() if value is not None}
    nested: dict[str, Any] = {}
    known = settings()
    for key, value in values.items():
        if key not in known:
            near = difflib.get_close_matches(key, known, n=1)
            hint = f"Did you mean {near[0]}?" if near else f"The settings are: {', '.join(known)}."
            raise InputError(f"Unknown setting {key}. {hint}")
        section, _, name = key.rpartition(".")
        (nested.setdefault(section, {}) if section else nested)[name] = value
    try:
        return Config(**nested)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"][:2]))
        raise InputError(f"Setting {key} cannot be {first['input']!r}: {first['msg']}.") from None


def read_toml(file: locations.Location) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(locations.read_input(file), str(file)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file} is not valid TOML: {error}") from None


def _read(file: locations.Location) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in read_toml(file).items():
        is_section = isinstance(value, dict)
        flat |= {f"{name}.{key}": v for key, v in value.items()} if is_section else {name: value}
    return flat
