"""Small generated corpora in which we know what there is to find.

Each topic has names that are synonyms, and its own company of nouns, verbs and adjectives.
A name's spellings are parted by "/", the commonest first.
"""

import random
from pathlib import Path
from typing import NamedTuple

QUICK = {"embeddings.dimensions": 32, "embeddings.epochs": 5, "ranking.max_queries": 200}
"""Settings that keep a run on these corpora short."""


class Topic(NamedTuple):
    names: str
    nouns: str
    verbs: str
    adjectives: str


ENGLISH = [
    Topic(
        "wind farm/wind farms/wind-farm/windfarm, wind park/wind parks",
        "coast developer permit lease hillside county",
        "occupies borders overlooks",
        "offshore remote planned",
    ),
    Topic(
        "rotor blade/rotor blades, rotor vane",
        "laminate resin crack spar erosion coating",
        "bends sheds twists",
        "slender hollow cracked",
    ),
    Topic(
        "power output, power yield",
        "meter tariff revenue forecast invoice quota",
        "exceeds raises doubles",
        "annual hourly net",
    ),
    Topic(
        "angle of attack/angles of attack, angle of incidence",
        "stall lift drag wake airflow vortex",
        "delays triggers alters",
        "steep shallow critical",
    ),
    Topic(
        "control system/control systems, control unit",
        "sensor software alarm signal command relay",
        "polls resets monitors",
        "digital redundant automatic",
    ),
    Topic(
        "noise level/noise levels, sound level",
        "village complaint microphone night resident school",
        "disturbs wakes annoys",
        "audible tonal loud",
    ),
    Topic(
        "storage battery/storage batteries, storage cell",
        "lithium charger electrolyte cathode voltage rack",
        "drains charges buffers",
        "sealed spare depleted",
    ),
    Topic(
        "vertical axis turbine/vertical-axis turbines, vertical axis machine",
        "roof courtyard shaft prototype street strut",
        "spins shakes turns",
        "compact urban helical",
    ),
    Topic(
        "carbon fibre/carbon fiber, graphite fibre",
        "weave mould stiffness fabric epoxy supplier",
        "stiffens reinforces lightens",
        "woven costly recycled",
    ),
    Topic(
        "maintenance cost/maintenance costs, repair cost",
        "budget crane contract warranty technician insurer",
        "inflates strains burdens",
        "unexpected rising total",
    ),
]
ENGLISH_FRAMES = [
    "The {adjective} {name} {verb} the {noun} near the {other}.",
    "In {year}, the {name} was linked to the {noun} and to the {other}.",
    "Each {name} {verb} the {noun} when the {other} is {adjective}.",
    "We compared the {noun} with the {name}, which {verb} the {other}.",
    "If the {noun} is {adjective}, the {name} also {verb} the {other}.",
    "A report from {year} describes the {name}, its {noun} and its {other}.",
    "Without the {noun}, this {name} never {verb} the {adjective} {other}.",
    "Engineers say that the {other} depends on the {name} more than on the {noun}.",
]
ENGLISH_FACTS = [
    "The World Health Organization (WHO) asked who had measured the noise level.",
    "According to the WHO, the noise level matters most at night.",
    "A clinic for AIDS patients received aid from the wind farm.",
    "The AIDS clinic hands out vitamin A, and its aid reaches every village.",
    "A lack of vitamin A has nothing to do with the wind park.",
    "The vertical axis turbine (VAT) needs no tail.",
    "A wind farm, also called a wind park, is a group of turbines on one site.",
    "The lightning rod was replaced once.",
]
ENGLISH_SYNONYMS = [
    tuple(name.split("/")[0] for name in topic.names.split(", ")) for topic in ENGLISH
]

# Every French name and noun is masculine or starts with a vowel, so one set of frames fits.
FRENCH = [
    Topic(
        "parc éolien/parc eolien/Parc éolien, site éolien",
        "littoral promoteur permis bail plateau canton",
        "occupe borde domine",
        "maritime vaste agricole",
    ),
    Topic(
        "rotor de Darrieus, rotor de Savonius",
        "toit prototype mât hauban pivot quartier",
        "secoue entraîne ébranle",
        "rapide robuste stable",
    ),
    Topic(
        "éolienne à axe vertical/eolienne à axe vertical, aérogénérateur à axe vertical",
        "jardin balcon immeuble pignon hangar préau",
        "alimente éclaire surplombe",
        "domestique modeste rustique",
    ),
    Topic(
        "angle d'attaque/angle d’attaque, angle d'incidence",
        "décrochage sillage profil tourbillon écoulement couple",
        "retarde déclenche modifie",
        "critique faible fixe",
    ),
    Topic(
        "système de commande, système de contrôle",
        "capteur logiciel signal relais automate câble",
        "interroge surveille pilote",
        "numérique automatique fiable",
    ),
    Topic(
        "niveau de bruit, niveau sonore",
        "village riverain microphone sommeil hameau voisinage",
        "dérange réveille gêne",
        "audible nocturne pénible",
    ),
    Topic(
        "coût de maintenance, coût d'entretien",
        "budget contrat technicien assureur devis bilan",
        "alourdit grève menace",
        "prévisible moindre considérable",
    ),
]
FRENCH_FRAMES = [
    "Le {name} {verb} le {noun} près du {other}.",
    "En {year}, le {name} était lié au {noun} et au {other}.",
    "Chaque {name} {verb} le {noun} lorsque le {other} est {adjective}.",
    "Nous comparons le {noun} avec le {name}, qui {verb} le {other}.",
    "Si le {noun} est {adjective}, le {name} {verb} aussi le {other}.",
    "Un rapport de {year} décrit le {name}, son {noun} et son {other}.",
]
FRENCH_FACTS = [
    "Sur la côte, les parcs éoliens sont tous du même côté.",
    "De ce côté, la côte accueille des éoliennes à axe vertical.",
    "Le cœur du système de commande est un automate.",
    "Un parc éolien, aussi appelé site éolien, regroupe plusieurs machines.",
]
FRENCH_SYNONYMS = [
    tuple(name.split("/")[0] for name in topic.names.split(", ")) for topic in FRENCH
]


def english(count=3000, seed=0):
    """`count` distinct sentences, the facts among them."""
    return _generate(ENGLISH, ENGLISH_FRAMES, ENGLISH_FACTS, count, seed)


def french(count=2000, seed=0):
    sentences = _generate(FRENCH, FRENCH_FRAMES, FRENCH_FACTS, count, seed)
    return [_elide(sentence) for sentence in sentences]


def write_corpus(folder, sentences, files=4):
    """One sentence a line, shared among `files` text files."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(files):
        text = "".join(f"{sentence}\n" for sentence in sentences[number::files])
        (folder / f"part-{number}.txt").write_text(text, "utf-8")
    return folder


def write_pairs(file, pairs):
    Path(file).write_text("".join(f"{term}\t{synonym}\n" for term, synonym in pairs), "utf-8")
    return file


def _generate(topics, frames, facts, count, seed):
    draw = random.Random(seed)
    sentences = {fact: fact for fact in facts[:count]}
    while len(sentences) < count:
        topic = draw.choice(topics)
        spellings = draw.choice(topic.names.split(", ")).split("/")
        noun, other = draw.sample(topic.nouns.split(), 2)
        sentence = draw.choice(frames).format(
            name=spellings[0] if draw.random() < 0.7 else draw.choice(spellings),
            noun=noun,
            other=other,
            verb=draw.choice(topic.verbs.split()),
            adjective=draw.choice(topic.adjectives.split()),
            year=draw.randrange(1990, 2025),
        )
        sentences.setdefault(sentence.replace("’", "'"), sentence)
    return draw.sample(list(sentences.values()), count)


def _elide(sentence):
    for vowel in "aeéi":
        for full, elided in (("Le", "L'"), (" le", " l'"), (" du", " de l'"), (" au", " à l'")):
            sentence = sentence.replace(f"{full} {vowel}", elided + vowel)
    return sentence
