"""spark-submit jobs/grid.py, with the arguments of `mwtsyn grid`."""

import sys

from mwtsyn_spark.cli import main

if __name__ == "__main__":
    sys.exit(main(["grid", *sys.argv[1:]]))
