"""A script for spark-submit, which cannot run a module: spark-submit doccls_spark.py train|classify ..."""

import sys

from doccls.spark import main

sys.exit(main())
