"""Print the catalogue of the default ranker's features, by the file that defines them."""

from mwtsyn_spark.fusion.features import GROUPS

for group in GROUPS:
    print(f"\n{group.__name__}: {group.__doc__}")
    for feature in group.FEATURES:
        print(f"  {feature.name:<42}{feature.description}")
