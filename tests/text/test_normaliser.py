"""Which ways of writing are one term, and which are two."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwtsyn_spark.text.normaliser import likeliest, normalise, readings, term_id

ONE_TERM = {
    "en": [
        "wind farm|wind-farms|windfarm|windfarms|Wind Farm|WIND FARMS|wind_farm|the wind farm",
        "wind farm|wind\u00a0farm|wind\u202ffarm|wind\u2011farm|wind–farm",
        "wind farm|wind\u00adfarm| wind  farm. ",
        "fluid flow|ﬂuid ﬂow|ｆｌｕｉｄ flow",
        "naive model|naïve model|nai\u0308ve models",
        "leaf area|leaves area",
        "life|lives",
        "vertical axis|vertical axes",
        "diagnosis|diagnoses",
        "endoprosthesis|endoprostheses",
        "testis|testes",
        "synapse|synapses",
        "base|bases",
        "mass|masses",
        "lens|lenses",
        "ache|aches",
        "match|matches",
        "calorie|calories",
        "channelopathy|channelopathies",
        "pole|poles",
        "index|indices|indexes",
        "criterion|criteria",
        "bacterium|bacteria",
        "mouse|mice",
        "saw|saws",
        "mRNA|mRNAs",
        "LED lamp|LEDs lamp",
        "tumour marker|tumor markers",
        "haemolytic anaemia|hemolytic anemia",
        "gastro-oesophageal|gastroesophageal|gastro-esophageal",
        "intraepithelial|intra-epithelial",
        "randomised modelling centre|randomized modeling center",
        "grey matter|gray matter",
        "Alzheimer's disease|Alzheimer’s disease|Alzheimer disease",
        "Graves' disease|Graves disease",
        "speed of the wind|speed of wind",
        "state of the art|state-of-the-art",
        "follow-up|follow up|followup|follow-ups",
        "IL-2|IL 2|IL2",
    ],
    "fr": [
        "éolienne|eolienne|éoliennes|e\u0301olienne|Éolienne|EOLIENNES|l'éolienne|L’éolienne",
        "angle d'attaque|angle d’attaque|angles d' attaque|angle d`attaque|ANGLE D'ATTAQUE",
        "vitesse du vent|vitesse de vent|vitesses des vents",
        "qualité de l'air|qualite de l’air|qualité d'air",
        "main-d'œuvre|main d'oeuvre",
        "cœur|coeur|Cœurs|CŒUR",
        "génératrice|génératrices|generatrice",
        "vertical|verticale|verticaux|verticales",
        "actif|active|actives",
        "moyen|moyenne|moyennes",
        "patient|patiente|patientes",
        "nouveau|nouvelle|nouveaux",
        "séquence|séquences",
        "travail|travaux",
        "coût|cout|couts",
        "événement|évènement|evenements",
        "aménorrhée|amenorrhee|aménorrhées",
        "aéro-générateur|aérogénérateurs|aerogenerateur",
        "pré-traitement|prétraitement",
        "acide folique|ACIDE FOLIQUE",
    ],
}
TWO_TERMS = {
    "en": [
        "WHO|who",
        "AIDS|aid",
        "HIV AIDS|HIV aid",
        "cooling tower|cool tower",
        "frozen section|freeze section",
        "span|spin",
        "optics|optic",
        "basis|base",
        "vitamin A|vitamin|vitamin D",
        "ISO 9001|ISO 14001|ISO",
        "CD4+ cell|CD4 cell",
        "farm wind|wind farm",
    ],
    "fr": [
        "côte|côté|cote",
        "marche|marché",
        "pale|pâle",
        "tâche|tache",
        "vent|vente",
        "port|porte",
        "cour|cours|course",
        "générateur|génératrice",
        "composant|composante",
        "ménopause|ménopausée",
        "données|donner",
        "vitamine D|vitamine de",
    ],
}


def cases(table):
    return [(lang, group.split("|")) for lang, groups in table.items() for group in groups]


@pytest.mark.parametrize(("lang", "texts"), cases(ONE_TERM), ids=str)
def test_spellings_are_one_term(lang, texts):
    found = {text: normalise(text, lang) for text in texts}
    assert len({reading.id for reading in found.values()}) == 1, found


@pytest.mark.parametrize(("lang", "texts"), cases(TWO_TERMS), ids=str)
def test_different_terms_stay_apart(lang, texts):
    assert len({normalise(text, lang).id for text in texts}) == len(texts)


def test_an_id_depends_on_the_language():
    assert term_id(["rotor"], "en") != term_id(["rotor"], "fr")


@pytest.mark.parametrize(
    ("lang", "typed", "corpus", "meant"),
    [
        ("en", "who", {"WHO": 3}, "WHO"),
        ("en", "aids patients", {"AIDS patient": 90, "aid patient": 1}, "AIDS patient"),
        ("en", "AIDS PATIENTS", {"AIDS patient": 90}, "AIDS patient"),
        ("en", "AIDS", {"AIDS": 2, "aid": 500}, "AIDS"),
        ("en", "aid", {"AIDS": 500, "aid": 2}, "aid"),
        ("en", "WIND", {"wind": 500}, "wind"),
        ("en", "vitamin a", {"vitamin A": 5}, "vitamin A"),
        ("en", "VITAMIN A DEFICIENCY", {"vitamin A deficiency": 5}, "vitamin A deficiency"),
        ("en", "a band", {"A band": 5}, "A band"),
        ("en", "snps", {"SNP": 5}, "SNP"),
        ("en", "sars", {"SARS": 5, "SAR": 50}, "SARS"),
        (
            "fr",
            "eolienne a axe vertical",
            {"éolienne à axe vertical": 4},
            "éolienne à axe vertical",
        ),
        (
            "fr",
            "EOLIENNE A AXE VERTICAL",
            {"éolienne à axe vertical": 4},
            "éolienne à axe vertical",
        ),
        ("fr", "mat", {"mât": 9}, "mât"),
        ("fr", "cote", {"cote": 1, "côté": 90}, "cote"),
        ("fr", "côte", {"côté": 90}, "côte"),
    ],
)
def test_a_typed_term_gets_the_reading_that_the_corpus_has(lang, typed, corpus, meant):
    frequency = {normalise(term, lang).id: count for term, count in corpus.items()}
    assert likeliest(readings(typed, lang), frequency).id == normalise(meant, lang).id


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(st.characters(), max_size=30), st.sampled_from(["en", "fr"]))
def test_any_text_has_a_reading_whose_id_fits_a_parquet_column(text, lang):
    assert all(-(2**63) <= reading.id < 2**63 for reading in readings(text, lang))
