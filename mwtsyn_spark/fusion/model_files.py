"""A model as JSON: LightGBM's text for each set of trees, and the features that they learned."""

import json
import tomllib
from importlib.resources import files
from typing import Any

from mwtsyn_spark.fusion import features
from mwtsyn_spark.fusion.forest import features_of
from mwtsyn_spark.fusion.model import Model
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.io.locations import Location, read_input

FORMAT = 2


def load(file: Location | None, with_encoder: bool) -> Model:
    """From the user's file, or the one in the package."""
    content, variant = _content(file), "encoder" if with_encoder else "corpus"
    try:
        if variant not in content["variants"]:
            advice = "Add --set ranking.encoder=none."
            raise InputError(f"{file} was trained without an encoder. {advice}")
        trees = content["variants"][variant]
        if content["format"] == 1:
            trees = {name: _renamed(text) for name, text in trees.items()}
        model = Model(**trees)
        needed = {*model.features, *content.get("features", {}).get(variant, "").split()}
        if file:
            model.compile()  # so that damaged trees are met now, not in the job's last stage
    except InputError:
        raise
    except Exception:  # damaged trees fail in many ways
        raise _not_a_model(file) from None
    if unknown := needed - set(features.names(with_encoder)):
        raise _unfit(file, f"needs the feature {min(unknown)!r}, which this release lacks")
    return model


def trained_terms(file: Location | None) -> set[str] | None:
    """The marks of the terms in its training pairs, if the file records them."""
    marks = _content(file).get("trained_terms")
    return None if marks is None else set(str(marks).split())


def dumps(
    variants: dict[str, Model], trained_on: Any, terms: set[str] | None = None, seal: str = ""
) -> bytes:
    content = {
        "format": FORMAT,
        "checksum": seal,
        "trained_on": trained_on,
        "trained_terms": None if terms is None else " ".join(sorted(terms)),
        "features": {name: " ".join(model.features) for name, model in variants.items()},
        "variants": {name: vars(model) for name, model in variants.items()},
    }
    return json.dumps(content, indent=1).encode()


def _content(file: Location | None) -> dict[str, Any]:
    data = read_input(file) if file else files(__package__).joinpath("model.json").read_bytes()
    try:
        content: dict[str, Any] = json.loads(data)
        version = content["format"]
    except (ValueError, KeyError, TypeError):
        raise _not_a_model(file) from None
    if version not in (1, FORMAT):
        raise _unfit(file, f"is of format {version}, and this release reads up to {FORMAT}")
    return content


def _renamed(trees: str) -> str:
    """LightGBM's text names its features once, and then refers to them by number."""
    new = tomllib.loads(files(__package__).joinpath("format-1.toml").read_text("utf-8"))
    old = features_of(trees)
    return trees.replace(" ".join(old), " ".join(new.get(name, name) for name in old), 1)


def _unfit(file: Location | None, why: str) -> InputError:
    if not file:
        return InputError(f"The shipped model {why}. Train it again: make model DATA=FOLDER")
    command = f"mwtsyn train corpora.toml --output WORK --to {file}"
    return InputError(f"The model {file} {why}. Train it again: {command}")


def _not_a_model(file: Location | None) -> InputError:
    return InputError(f"{file} is not a model that `mwtsyn train` wrote.")
