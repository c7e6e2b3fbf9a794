import sys

from mwtsyn_spark.cli import main

sys.exit(main())
