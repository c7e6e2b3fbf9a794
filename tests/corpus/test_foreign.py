import pytest
import samples

from mwtsyn_spark.corpus.foreign import foreign
from mwtsyn_spark.text.words import lexicon

ENGLISH, FRENCH = " ".join(samples.english(12)), " ".join(samples.french(12))
SPANISH = (
    "La energía del viento se transforma en electricidad mediante un generador que está situado "
    "en la parte superior de la torre. Las palas giran cuando el aire alcanza cierta velocidad, y "
    "un sistema de frenos las detiene si hay tormenta. Los vecinos se quejan a veces del ruido, "
    "aunque los modelos nuevos son mucho más silenciosos que los antiguos."
)
TECHNICAL = {
    "en": [
        "Table 3",
        "Okabe T, Lefebvre D, van der Berg J, de la Cruz M. Eur J Cardiol 2004; 12: 33-41.",
        "IC50 0.3 mg/kg i.v., CYP3A4, p53, mRNA, qPCR, 95% CI 1.2 to 3.4, https://a.test/de/la/une",
        "Staphylococcus aureus, Escherichia coli and Candida albicans in vitro and in vivo",
    ],
    "fr": [
        "Figure 2",
        "Hémangiopéricytome rétropéritonéal et oligodendrogliome chez un nourrisson : "
        "immunohistochimie, cytogénétique et radiochimiothérapie néoadjuvante par témozolomide",
    ],
}


@pytest.mark.parametrize("lang", TECHNICAL)
def test_short_and_technical_lines_stay(lang):
    lines = TECHNICAL[lang]
    for document in [lines, *([line] for line in lines)]:
        assert not any(foreign(document, lexicon(lang)))


def test_each_long_line_is_judged_alone():
    lines = [ENGLISH, FRENCH, SPANISH, "Table 3"]
    assert foreign(lines, lexicon("en")) == [None, "fr", "es", None]
    assert foreign(lines, lexicon("fr")) == ["en", None, "es", None]


def test_short_lines_go_with_a_foreign_document():
    assert foreign(["Accueil", FRENCH, "Figure 2"], lexicon("en")) == ["fr"] * 3
    assert all(foreign(samples.french(50), lexicon("en")))


def test_other_scripts():
    chinese = "风力发电机把风能转化为电能，叶片在风中转动，塔架支撑着机舱，" * 3
    russian = "Ветряная турбина превращает энергию ветра в электричество, когда лопасти быстро "
    russian += "вращают вал генератора на высокой башне."
    assert all(foreign([russian], lexicon("en")))
    assert all(foreign([chinese], lexicon("en")))
