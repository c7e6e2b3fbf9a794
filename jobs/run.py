"""spark-submit jobs/run.py, with the arguments of `mwtsyn run`."""

import sys

from mwtsyn_spark.cli import main

if __name__ == "__main__":
    sys.exit(main(["run", *sys.argv[1:]]))
