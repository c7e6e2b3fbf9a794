"""Model files of format 1 have today's features, under other names."""

import re

_WORDS = {
    "size": "content_words",
    "links": "linking_words",
    "rarest": "rarity",
    "verbal": "verb_like",
    "head_ends": "head_ends_phrases",
    "head_introduced": "head_after_article",
    "tail_after_function": "modifier_after_function_word",
    "tail_rarity": "modifier_rarity",
    "named": "named_in_text",
    "inside": "letters_within",
    "near": "nearby_words",
    "next": "adjacent_words",
    "shortest": "shortest_word",
    "leaning": "modifier_like",
}
# The first that fits. {} is the group named w, as _WORDS has it.
_RULES = {
    "(?P<w>shared|lost|gained)": "{}_words",
    "(lost|gained)_rarest": r"\1_rarest_word",
    "(lost|gained)_worst_(?P<w>.*)": r"worst_\1_by_{}",
    "(query|lost|gained)_(?P<w>.*)": r"\1_{}",
    "swap_(?P<w>.*)": "best_swap_by_{}",
    "(?P<w>composed|context|trigrams|encoder|search)": "{}_similarity",
    "paraphrase_(?P<w>.*)": "{}_via_paraphrases",
    "(?P<w>near|next|paragraphs)": "{}_overlap",
    "paragraphs_of_(?P<w>.*)": "{}_paragraphs_shared",
    "naming_of_(?P<w>.*)": "{}_naming_share",
    "clean_(?P<w>.*)": "exact_cue_{}",
    "second_hand": "named_via_paraphrases",
    "residual_cosine": "swap_similarity",
    "encoder_residuals": "encoder_lost_to_gained",
    "same_tail": "same_modifier",
    "kind_before": "cue_kind_query_first",
    "naming": "naming_strength",
    "shared_name": "shared_gloss",
    "abbreviation": "abbreviation_fit",
    "short_form": "has_short_form",
    "(?P<w>(head|tail|left|right)_.*|frequency|termhood|size|links|numbers|letters|capitals"
    "|cohesion|rarest|verbal|spread|named)": "candidate_{}",
}


def upgraded(trees: str) -> str:
    """LightGBM's text names its features once, and then refers to them by number."""
    return re.sub(r"(?<=\nfeature_names=).*", lambda m: " ".join(map(_name, m[0].split())), trees)


def _name(old: str) -> str:
    if old.endswith("_behind"):
        return f"{_name(old.removesuffix('_behind'))}_behind_best"
    for pattern, new in _RULES.items():
        if found := re.fullmatch(pattern, old):
            word = found.groupdict().get("w", "")
            return found.expand(new).format(_WORDS.get(word, word))
    return old
