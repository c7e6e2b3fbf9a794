"""spark-submit jobs/train.py, with the arguments of `mwtsyn train`."""

import sys

from mwtsyn_spark.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
